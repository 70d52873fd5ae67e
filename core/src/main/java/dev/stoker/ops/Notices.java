package dev.stoker.ops;

import dev.stoker.history.Verdicts;
import dev.stoker.project.Pin;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.Release;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code check} and {@code run} say of pins and releases. None of it is a failure, and no list of jars is read. */
final class Notices {
    private static final int GRACE_DAYS = 30;
    private static final int WARNING_DAYS = 14;
    private static final int MOST_REASON = 100;

    private final Workspace workspace;
    private final Project project;
    private final Catalog catalog;
    private final LocalDate today;

    private Notices(Workspace workspace, Project project) {
        this.workspace = workspace;
        this.project = project;
        this.catalog = workspace.catalog();
        this.today = workspace.today();
    }

    /** For the named pipelines, or with no names for all. */
    static void show(Workspace workspace, Project project, List<String> names) throws IOException {
        show(workspace, project, names, true);
    }

    /** Without {@code announce} it leaves new releases for the next command to tell of, and writes nothing. */
    static void show(Workspace workspace, Project project, List<String> names, boolean announce) throws IOException {
        Notices notices = new Notices(workspace, project);
        List<Pipeline> pipelines = new ArrayList<>();
        notices.warnOf(project.pins().project(), null);
        for (Pipeline pipeline : project.pipelines().values()) {
            if (names.isEmpty() || names.contains(pipeline.name())) {
                pipelines.add(pipeline);
                notices.warnOf(project.pins().pipelines().get(pipeline.name()), pipeline.name());
            }
        }
        if (announce) {
            new Announcements(workspace, notices.catalog).showUnseen(project, null);
        }
        notices.prompt(pipelines);
    }

    static boolean isOverdue(Release release, LocalDate today) {
        return !today.isBefore(release.date().plusDays(GRACE_DAYS));
    }

    private void warnOf(@Nullable Pin pin, @Nullable String pipeline) {
        if (pin == null || pin.holdsOn(today.plusDays(WARNING_DAYS + 1))) {
            return;
        }
        String operand = pipeline == null ? "" : " " + pipeline;
        String subject = "the pin of " + Pinning.subject(pipeline) + " (" + brief(pin.reason()) + ")";
        workspace
                .reporter()
                .warn(
                        pin.holdsOn(today)
                                ? subject + " ends after " + pin.until() + "; `stoker pin" + operand + "` renews it"
                                : subject + " expired after " + pin.until() + " and holds nothing; `stoker unpin"
                                        + operand + "` removes it");
    }

    /** One line, however many pipelines are behind. */
    private void prompt(List<Pipeline> pipelines) {
        List<Pipeline> behind = new ArrayList<>();
        Release newest = null;
        for (Pipeline pipeline : pipelines) {
            Release target = project.pinOf(pipeline, today) == null ? overdueFor(pipeline) : null;
            if (target != null) {
                behind.add(pipeline);
                newest = newest == null || target.compareTo(newest) > 0 ? target : newest;
            }
        }
        if (newest == null) {
            return;
        }
        boolean one = behind.size() == 1;
        String fact = (one ? "`" + behind.get(0).name() + "` is" : behind.size() + " pipelines are") + " behind "
                + newest.id() + " of " + newest.date();
        for (Pipeline pipeline : behind) {
            String reason = reasonOf(pipeline);
            if (reason != null) {
                workspace
                        .reporter()
                        .status(
                                "Outdated",
                                fact + "; " + (one ? "it" : "`" + pipeline.name() + "`") + " stayed: " + brief(reason)
                                        + "; next: `stoker upgrade" + (one ? " " + pipeline.name() : "")
                                        + "`, or `stoker pin`");
                return;
            }
        }
        workspace
                .reporter()
                .status(
                        "Outdated",
                        fact + "; try `stoker upgrade"
                                + (one ? " " + behind.get(0).name() : "") + "`");
    }

    /** Why its last upgrade left it where it is, if one did. */
    private @Nullable String reasonOf(Pipeline pipeline) {
        try {
            Verdicts.Stored last = Verdicts.last(project.root(), pipeline.name());
            boolean stayed =
                    last != null && last.from().equals(pipeline.runtime().value());
            return last == null || !stayed || last.reason().isBlank() ? null : last.reason();
        } catch (IOException | RuntimeException unreadable) {
            // A notice stops nothing. `upgrade` reports the file.
            return null;
        }
    }

    /** The newest release that it should be on by now. A vendor's runtime is not behind Apache's, nor the reverse. */
    private @Nullable Release overdueFor(Pipeline pipeline) {
        String id = pipeline.runtime().value();
        if (!catalog.has(id)) {
            return null;
        }
        Release own = catalog.release(id, null);
        Release target = null;
        for (Release release : catalog.releases()) {
            if (release.isApache() == own.isApache() && release.isNewerThan(own.spark()) && isOverdue(release, today)) {
                target = release;
            }
        }
        return target;
    }

    private static String brief(String text) {
        String line = text.strip().replace('\n', ' ').replace('\r', ' ');
        return line.length() > MOST_REASON ? line.substring(0, MOST_REASON) + "..." : line;
    }
}
