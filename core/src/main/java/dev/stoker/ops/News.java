package dev.stoker.ops;

import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.runtime.Release;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;

/** What commands say of pins and releases, said again on demand. Nothing is marked as seen. */
public final class News {
    private static final int MOST_RELEASES = 3;

    private News() {}

    /** Reports pins that end, and pipelines that are overdue for an upgrade. */
    public static void prompts(Workspace workspace, Project project) throws IOException {
        Notices.show(workspace, project, List.of(), false);
    }

    /** Reports the newest releases that a pipeline is behind. Each begins with the verb {@code Released}. */
    public static void announcements(Workspace workspace, Project project) {
        Announcements announcements = new Announcements(workspace, workspace.catalog());
        List<Release> releases = workspace.catalog().releases();
        int told = 0;
        for (int index = releases.size() - 1; index >= 0 && told < MOST_RELEASES; index--) {
            told += announcements.repeat(releases.get(index), project) ? 1 : 0;
        }
    }

    /** The releases to which a pipeline could move, the newest first. */
    public static List<Release> newerThan(Workspace workspace, Pipeline pipeline) {
        String id = pipeline.runtime().value();
        if (!workspace.catalog().has(id)) {
            return List.of();
        }
        String spark = workspace.catalog().release(id, null).spark();
        return workspace.catalog().releases().stream()
                .filter(release -> release.isNewerThan(spark))
                .sorted(Comparator.reverseOrder())
                .toList();
    }
}
