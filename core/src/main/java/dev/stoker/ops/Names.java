package dev.stoker.ops;

import dev.stoker.project.Dependency;
import dev.stoker.project.Language;
import dev.stoker.project.Manifest;
import dev.stoker.project.Project;
import dev.stoker.protocol.StokerException;
import dev.stoker.runtime.Release;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The names that a command line can mention, for a shell to complete. */
public final class Names {

    private Names() {}

    /** None for a kind that has no list, and none where there is no manifest to read. Nothing is fetched or written. */
    public static List<String> of(Workspace workspace, String kind) throws IOException {
        if (kind.equals("runtime")) {
            return workspace.catalog().releases().stream().map(Release::id).toList();
        } else if (kind.equals("language")) {
            return Stream.of(Language.values()).map(Language::id).toList();
        }
        try {
            Project project = Manifest.read(workspace.root());
            return List.copyOf(
                    switch (kind) {
                        case "pipeline" -> project.pipelines().keySet();
                        case "job" -> project.jobs().keySet();
                        case "cluster" -> project.clusters().keySet();
                        case "profile" -> project.profiles().keySet();
                        case "dependency" ->
                            project.scopes().values().stream()
                                    .flatMap(List::stream)
                                    .map(Dependency::name)
                                    .toList();
                        default -> List.<String>of();
                    });
        } catch (StokerException noProject) {
            return List.of();
        }
    }
}
