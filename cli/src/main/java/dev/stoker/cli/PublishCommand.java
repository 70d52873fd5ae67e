package dev.stoker.cli;

import dev.stoker.ops.Publish;
import dev.stoker.protocol.ExitStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.Option;

/** {@code stoker publish}. */
final class PublishCommand {
    private static final Option REPOSITORY = Command.value(
            "repository", "R", "The hub: an id, an address or a folder; otherwise the manifest's only repository");
    private static final Option GROUP =
            Command.value("group", "GROUP", "The package's group, in place of the project's");
    private static final Option DRY_RUN = Command.flag("dry-run", "List what would be packed, and publish nothing");

    static final Command PUBLISH = new Command(
            "publish",
            "",
            "Release the project's functions, shared code and dependency list as a package",
            List.of(REPOSITORY, GROUP, DRY_RUN),
            PublishCommand::publish);

    private PublishCommand() {}

    private static ExitStatus publish(Invocation invocation) throws IOException {
        boolean dryRun = invocation.has(DRY_RUN);
        Publish.Release release = Publish.perform(
                invocation.workspace(),
                new Publish.Request(invocation.value(REPOSITORY), invocation.value(GROUP), dryRun));
        if (dryRun) {
            invocation.shell().status("Would publish", release.coordinates());
        }
        if (dryRun || invocation.wantsJson()) {
            List<String> lines = new ArrayList<>();
            release.functions().forEach(name -> lines.add("function " + name));
            lines.addAll(release.dependencies());
            release.files().forEach(name -> lines.add("file " + name));
            invocation.answer(release, String.join("\n", lines));
        }
        return ExitStatus.DONE;
    }
}
