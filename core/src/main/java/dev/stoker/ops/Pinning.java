package dev.stoker.ops;

import dev.stoker.project.Pin;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.Release;
import dev.stoker.runtime.RuntimeError;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sets and lifts pins. Where a method takes {@code pipeline}, null means the whole project. */
public final class Pinning {
    private Pinning() {}

    /** Returns the runtime at which it is held: {@code runtime}, or else its present one. */
    public static String pin(
            Workspace workspace, @Nullable String pipeline, LocalDate until, String reason, @Nullable String runtime)
            throws IOException {
        LocalDate today = workspace.today();
        if (until.isBefore(today)) {
            throw Diagnostic.of(RuntimeError.INVALID_PIN, until + " is in the past")
                    .hint("name a day from " + today + " to " + lastDay(today))
                    .exception();
        } else if (until.isAfter(lastDay(today))) {
            throw tooLong(until, today).exception();
        }
        try (Edit edit = new Edit(workspace)) {
            Text present = pipeline == null
                    ? edit.before.runtime()
                    : edit.before.pipeline(pipeline).runtime();
            Catalog catalog = workspace.catalog();
            Release held = runtime == null
                    ? catalog.release(present.value(), present.location())
                    : catalog.release(runtime, null);
            boolean moves = !held.id().equals(present.value());
            // A pipeline gets the runtime as its own, so that a change of the project's does not move it.
            edit.manifest.pin(pipeline, held.id(), until, reason.strip());
            edit.save(moves ? edit.resolve(Set.of()) : null);
            if (moves) {
                workspace
                        .reporter()
                        .warn(subject(pipeline) + " moves from " + present.value() + " to " + held.id()
                                + " without a trial, so results may change");
            }
            workspace.reporter().status("Pinned", subject(pipeline) + " at " + held.id() + " until " + until);
            return held.id();
        }
    }

    /** The runtime stays as it is, for {@code upgrade} to move. */
    public static void unpin(Workspace workspace, @Nullable String pipeline) throws IOException {
        try (Edit edit = new Edit(workspace)) {
            Project project = edit.before;
            Pipeline named = pipeline == null ? null : project.pipeline(pipeline);
            Pin own = named == null
                    ? project.pins().project()
                    : project.pins().pipelines().get(named.name());
            if (own == null) {
                workspace.reporter().status("Unchanged", subject(pipeline) + " has no pin of its own");
            } else {
                edit.manifest.unpin(pipeline);
                edit.save(null);
                workspace.reporter().status("Unpinned", subject(pipeline));
            }
            Project after = edit.manifest.project();
            for (Pipeline each : named == null ? after.pipelines().values() : List.of(named)) {
                if (after.pinOf(each, workspace.today()) != null) {
                    workspace
                            .reporter()
                            .warn(
                                    named == null
                                            ? "`" + each.name() + "` has its own pin; `stoker unpin " + each.name()
                                                    + "` lifts it"
                                            : "the project's pin still holds it; `stoker unpin` lifts that");
                }
            }
        }
    }

    /** The limit holds for a pin that was typed into the manifest too. */
    static void rejectLongPins(Project project, Workspace workspace) {
        List<Pin> pins = new ArrayList<>(project.pins().pipelines().values());
        if (project.pins().project() != null) {
            pins.add(project.pins().project());
        }
        List<Diagnostic> problems = new ArrayList<>();
        for (Pin pin : pins) {
            if (pin.until().isAfter(lastDay(workspace.today()))) {
                problems.add(tooLong(pin.until(), workspace.today()).at(pin.location()));
            }
        }
        StokerException.throwIfAny(problems);
    }

    static String subject(@Nullable String pipeline) {
        return pipeline == null ? "the project" : "`" + pipeline + "`";
    }

    private static LocalDate lastDay(LocalDate today) {
        return today.plusDays(Pin.MOST_DAYS);
    }

    private static Diagnostic tooLong(LocalDate until, LocalDate today) {
        return Diagnostic.of(
                        RuntimeError.INVALID_PIN,
                        "a pin lasts at most " + Pin.MOST_DAYS + " days, and " + until + " is further off")
                .hint("name " + lastDay(today) + " or an earlier day, and renew the pin when it ends");
    }
}
