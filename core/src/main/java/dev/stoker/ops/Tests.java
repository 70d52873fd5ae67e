package dev.stoker.ops;

import dev.stoker.launch.Streams;
import dev.stoker.plan.Choices;
import dev.stoker.plan.Planner;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.testing.Results;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the unit tests of pipelines, each on its runtime and with its repaired libraries. */
public final class Tests {
    public enum Status {
        PASSED,
        FAILED,
        /** The pipeline has none, or the arguments chose none. */
        NO_TESTS,
        ABORTED;

        public String id() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /**
     * How the tests of one pipeline went. Paths are from the project's root, and last until it is tested again.
     *
     * @param errors what kept tests from running or from ending, as opposed to failing
     * @param reports files of JUnit XML
     * @param pages the reports of Maven's plugins
     * @param log Spark's, if anything ran
     */
    public record Report(
            String pipeline,
            String runtime,
            Status status,
            Results results,
            List<Diagnostic> errors,
            List<String> reports,
            List<String> pages,
            @Nullable String log) {}

    record Request(Workspace workspace, Choices choices, List<String> arguments, boolean cold, Streams streams) {}

    private final Request request;
    private volatile boolean cancelled;
    private volatile @Nullable TestRun running;

    /** {@code arguments} are for the framework; {@code cold} gives the tests a new JVM, and leaves no driver behind. */
    public Tests(Workspace workspace, Choices choices, List<String> arguments, boolean cold, Streams streams) {
        this.request = new Request(workspace, choices, arguments, cold, streams);
    }

    /**
     * The chosen pipelines of the project on disk. One that fails does not stop the others.
     *
     * @param runtime replaces the manifest's for this command
     * @param each hears of every report as it is made
     */
    public List<Report> perform(@Nullable String runtime, Consumer<Report> each) throws IOException {
        Workspace workspace = request.workspace();
        Project project = workspace.project();
        List<Pipeline> pipelines = new Planner(project, request.choices(), workspace.variables()).chosen(true);
        String profile = request.choices().profile();
        if (profile != null) {
            project.profile(profile);
        }
        if (pipelines.isEmpty()) {
            workspace.reporter().warn("the project has no pipelines");
        }
        SparkRuntime chosen = runtime == null ? null : workspace.catalog().get(runtime, null);
        Lock lock = workspace.environments().lock(project);
        List<Report> reports = new ArrayList<>();
        for (Pipeline pipeline : pipelines) {
            if (!cancelled) {
                reports.add(of(project, lock, pipeline, chosen != null ? chosen : workspace.runtimeOf(pipeline)));
                each.accept(reports.getLast());
            }
        }
        return reports;
    }

    /**
     * One pipeline on any runtime. Neither {@code project} nor {@code lock} need be saved, and neither is. What the lock
     * does not cover is resolved for this call.
     */
    public Report of(Project project, Lock lock, Pipeline pipeline, SparkRuntime runtime) throws IOException {
        TestRun run = new TestRun(request, new TestSetup(request.workspace(), project, pipeline, runtime));
        running = run;
        try {
            if (cancelled) {
                run.cancel();
            }
            return run.perform(lock);
        } finally {
            running = null;
        }
    }

    /** Fetches what the project's tests need beyond the lock, so that they can run offline. */
    static void fetchTools(Workspace workspace, Project project, Lock lock) throws IOException {
        for (Pipeline pipeline : project.pipelines().values()) {
            TestSetup setup = new TestSetup(workspace, project, pipeline, workspace.runtimeOf(pipeline));
            if (!setup.isEmpty()) {
                setup.fetchTools(lock);
            }
        }
    }

    /** Stops the tests that are running, and starts no others. Returns whether there is a process to wait for. */
    public boolean cancel() {
        cancelled = true;
        TestRun run = running;
        return run != null && run.cancel();
    }

    /** For tests that {@link #cancel} has not stopped. */
    public void kill() {
        TestRun run = running;
        if (run != null) {
            run.kill();
        }
    }
}
