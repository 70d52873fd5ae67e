package dev.stoker.ops;

import dev.stoker.launch.ClassArchive;
import dev.stoker.launch.Compilers;
import dev.stoker.launch.Drivers;
import dev.stoker.launch.Jvm;
import dev.stoker.launch.LocalConf;
import dev.stoker.launch.Metastore;
import dev.stoker.launch.Session;
import dev.stoker.launch.Transcript;
import dev.stoker.linkage.Linked;
import dev.stoker.linkage.Refusal;
import dev.stoker.linkage.Repaired;
import dev.stoker.plan.Plan;
import dev.stoker.plan.Planner;
import dev.stoker.project.Language;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.Lease;
import dev.stoker.protocol.Message;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.Secrets;
import dev.stoker.protocol.StokerException;
import dev.stoker.report.Reporter;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Library;
import dev.stoker.testing.Call;
import dev.stoker.testing.Framework;
import dev.stoker.testing.Masks;
import dev.stoker.testing.MavenRun;
import dev.stoker.testing.PythonTests;
import dev.stoker.testing.Results;
import dev.stoker.testing.TestError;
import dev.stoker.testing.TestFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The tests of one pipeline, once. A framework's launcher is a program like any other, and runs in a driver. */
final class TestRun {
    /** Mocking libraries rewrite loaded classes with it, Spark's too, which no later run should inherit. */
    private static final String INSTRUMENTATION = "net.bytebuddy:byte-buddy-agent:";

    private final Tests.Request request;
    private final TestSetup setup;
    private final Workspace workspace;
    private final Reporter reporter;
    private final Project project;
    private final TestFolder folder;
    private final List<String> secretValues;
    private final Secrets secrets;

    private final List<Framework> frameworks = new ArrayList<>();
    private final List<Call> calls = new ArrayList<>();
    /** Why the tests did not pass, which is no news if one of them has failed. */
    private final List<Diagnostic> exits = new ArrayList<>();

    private final List<Diagnostic> errors = new ArrayList<>();
    private List<Library> tools = List.of();
    private List<Path> pages = List.of();
    private @Nullable PythonSide python;
    private boolean cold;
    private volatile boolean cancelled;
    private volatile @Nullable Session session;
    private volatile @Nullable MavenRun maven;

    TestRun(Tests.Request request, TestSetup setup) {
        this.request = request;
        this.setup = setup;
        this.workspace = request.workspace();
        this.reporter = workspace.reporter();
        this.project = setup.project;
        this.folder = setup.folder;
        this.secretValues = Planner.secretValues(project, workspace.variables());
        this.secrets = new Secrets(secretValues);
    }

    Tests.Report perform(Lock lock) throws IOException {
        if (setup.isEmpty()) {
            return report(Tests.Status.NO_TESTS, Results.NONE, List.of());
        }
        Lease claim = folder.claim(reporter);
        try (claim) {
            try {
                run(lock);
            } finally {
                Masks.apply(folder, secretValues);
            }
            return judge();
        } catch (StokerException failure) {
            if (failure.status() == ExitStatus.OUTSIDE) {
                throw failure;
            }
            errors.addAll(failure.diagnostics());
            return report(cancelled ? Tests.Status.ABORTED : Tests.Status.FAILED, Results.NONE, List.of());
        }
    }

    boolean cancel() {
        cancelled = true;
        Session driver = session;
        MavenRun other = maven;
        if (driver != null) {
            driver.abort();
        } else if (other != null) {
            other.stop();
        }
        return driver != null || other != null;
    }

    void kill() {
        Session driver = session;
        if (driver != null) {
            driver.kill();
        }
    }

    private void run(Lock lock) throws IOException {
        Environment environment = setup.environment(lock);
        choose(environment);
        Plan plan = plan(lock, environment);
        Linking linking = new Linking(workspace, project, plan, environment, "tests");
        StokerException.throwIfAny(linking.installed.absent);
        Map<String, String> settings = LocalConf.of(plan, linking.base.published());
        Map<String, String> conf = folder.isolate(settings);
        List<String> plugins = setup.plugins();
        cold = request.cold()
                || !plugins.isEmpty()
                || !plan.pipeline().secrets().isEmpty()
                || Metastore.isEmbedded(settings)
                || environment.libraries().stream()
                        .anyMatch(library -> library.coordinates().startsWith(INSTRUMENTATION));

        Linked linked = link(linking);
        Jvm jvm = jvm(plan, linked.repaired());
        List<String> code = setup.jvm.isEmpty() ? linked.code() : folder.unpack(linked.code());
        String subject = plan.name() + " on Spark " + setup.runtime.id() + " with ";
        if (!plugins.isEmpty()) {
            reporter.status("Testing", subject + "Maven, for " + String.join(", ", plugins));
            runMaven(jvm, conf);
            return;
        }
        List<String> sourceFolders = new ArrayList<>(setup.jvm.tree(folder).folders());
        sourceFolders.addAll(linking.sources.folders());
        try (Transcript transcript = new Transcript(folder.log(), request.streams(), secrets)) {
            for (Framework framework : frameworks) {
                if (!cancelled) {
                    reporter.status("Testing", subject + framework);
                    Call call = new Call(framework, folder, request.arguments());
                    calls.add(call);
                    Program program = program(framework, call, environment);
                    Session.Work work = new Session.Work(program, code, sourceFolders, conf, secretValues);
                    note(framework, call, runInDriver(jvm, work, transcript));
                }
            }
        }
        new ClassArchive(workspace.cache(), jvm).makeInBackground();
    }

    private void choose(Environment environment) throws IOException {
        if (!setup.python.isEmpty()) {
            frameworks.add(Framework.PYTEST);
        }
        frameworks.addAll(setup.jvm.frameworks(environment));
        if (frameworks.size() > 1
                && !request.arguments().isEmpty()
                && setup.plugins().isEmpty()) {
            // No two of them take the same arguments.
            boolean scala = setup.pipeline.language() == Language.SCALA && frameworks.contains(Framework.SCALATEST);
            frameworks.retainAll(List.of(scala ? Framework.SCALATEST : frameworks.get(0)));
            reporter.warn("the arguments are for " + frameworks.get(0) + ", so the other tests of `" + folder.pipeline()
                    + "` do not run");
        }
        if (frameworks.contains(Framework.JUNIT)) {
            tools = setup.junit(environment);
        }
    }

    private Plan plan(Lock lock, Environment environment) throws IOException {
        Pipeline pipeline = setup.pipeline;
        Lock packages = lock;
        if (frameworks.contains(Framework.PYTEST)) {
            PythonTests.Packages supplied = setup.packages(lock);
            pipeline = supplied.pipeline();
            packages = lock.with(List.of(supplied.lock()));
        }
        Plan plan = new Planner(project, request.choices(), workspace.variables())
                .ignoreSite()
                .plan(pipeline);
        python = PythonSide.of(workspace, project, packages, plan, environment);
        if (python != null) {
            StokerException.throwIfAny(python.errors);
            python.path.addAll(setup.python.roots());
        }
        return plan;
    }

    private Linked link(Linking linking) throws IOException {
        List<Message.Tree> trees = setup.jvm.isEmpty() ? List.of() : List.of(setup.jvm.tree(folder));
        Linked linked;
        try (Compilers here = workspace.compilers()) {
            linked = linking.link(
                    (sources, jdk) -> {
                        if (cold) {
                            return here.compile(sources, jdk);
                        }
                        try (Session driver = open(jvm(linking.plan, linking.expected()))) {
                            return driver.compile(sources);
                        }
                    },
                    trees);
        }
        linking.report(linked);
        if (linked.code().isEmpty() && !(trees.isEmpty() && linking.sources.isEmpty())) {
            throw new StokerException(linking.errors(linked));
        }
        // The check says what may break. Tests show what does, and some may not go that way at all.
        for (Refusal refusal : linked.refusals()) {
            reporter.warn(secrets.mask(refusal.diagnostic().message()));
        }
        StokerException.throwIfAny(linking.errors(new Linked(linked.repaired(), linked.code(), List.of())));
        return linked;
    }

    private Jvm jvm(Plan plan, Repaired repaired) throws IOException {
        Jvm jvm = workspace.jvm(project, plan, repaired).adding(tools);
        return python == null ? jvm : jvm.with(python.variables(jvm.variables()));
    }

    private Program program(Framework framework, Call call, Environment environment) throws IOException {
        return switch (framework) {
            case JUNIT -> call.junit(setup.jvm, environment);
            case SCALATEST -> call.scalaTest();
            case PYTEST -> {
                PythonSide side = Objects.requireNonNull(python);
                yield call.pytest(setup.python, Objects.requireNonNull(side.installed), side.path);
            }
        };
    }

    private Session open(Jvm jvm) throws IOException {
        Drivers drivers = workspace.drivers();
        return cold ? drivers.cold(jvm) : drivers.warm(jvm, "tests of " + folder.pipeline());
    }

    private Message.Finished runInDriver(Jvm jvm, Session.Work work, Transcript transcript) throws IOException {
        Message answer;
        try (Session driver = open(jvm)) {
            session = driver;
            answer = cancelled
                    ? new Message.Finished(-1, true, List.of(), null)
                    : driver.run(work, transcript, request.streams().input());
        } finally {
            session = null;
        }
        if (answer instanceof Message.Declined declined) {
            reporter.status("Starting", "a new JVM, since " + secrets.mask(declined.reason()));
            cold = true;
            return runInDriver(jvm, work, transcript);
        }
        return (Message.Finished) answer;
    }

    private void note(Framework framework, Call call, Message.Finished end) throws IOException {
        cancelled |= end.aborted();
        String retirement = end.retirement();
        if (retirement != null && !cold && !cancelled) {
            reporter.status("Retired", "the warm driver: " + secrets.mask(retirement));
        }
        boolean finished = call.finished();
        if (!finished || !call.isClean(end.exitCode())) {
            Diagnostic error = unfinished(framework.toString(), end.exitCode(), finished);
            for (Diagnostic cause : end.errors()) {
                boolean repeats = cause.message().startsWith("the program exited with status");
                error = repeats ? error : error.note(cause.message());
            }
            (finished ? exits : errors).add(error);
        }
    }

    private void runMaven(Jvm jvm, Map<String, String> conf) throws IOException {
        MavenRun run = new MavenRun(
                setup.maven(),
                project.folderOf(setup.pipeline).resolve("pom.xml"),
                folder,
                frameworks,
                request.arguments(),
                workspace.cache(),
                workspace.policy().offline());
        maven = run;
        int status = cancelled
                ? -1
                : run.perform(jvm, conf, secrets, request.streams().output());
        pages = run.pages();
        boolean finished = run.finished();
        if (status != 0) {
            exits.add(Diagnostic.of(TestError.MAVEN_FAILED, "Maven ended with status " + status)
                    .hint("its output above says why; for more, add `-- -e`"));
        } else if (!finished) {
            errors.add(unfinished(Framework.SCALATEST.toString(), status, false));
        }
    }

    private Diagnostic unfinished(String framework, int status, boolean finished) {
        String how = status < 0 ? " ended" : " ended with status " + status;
        return Diagnostic.of(
                        TestError.TESTS_UNFINISHED,
                        framework + how + (finished ? ", though no test failed" : " before it had run all the tests"))
                .hint(
                        request.arguments().isEmpty()
                                ? "see its output above; a test that calls exit ends all the others too"
                                : "see its output above, and check the arguments after `--`");
    }

    private Tests.Report judge() throws IOException {
        if (cancelled) {
            errors.clear();
            return report(Tests.Status.ABORTED, Results.NONE, List.of());
        }
        for (Call call : calls) {
            call.copyReports();
        }
        List<Path> files = Results.filesIn(folder.reports());
        Results results = Results.of(files);
        if (results.failures().isEmpty()) {
            errors.addAll(exits);
        }
        if (results.total() == 0 && errors.isEmpty() && request.arguments().isEmpty()) {
            errors.add(Diagnostic.of(
                            TestError.NO_TESTS_RAN, "`" + folder.pipeline() + "` has test files, and no test in them")
                    .hint("check that each test has the annotation, base class or name that its framework looks for"));
        }
        boolean failed = !errors.isEmpty() || !results.failures().isEmpty();
        return report(
                failed ? Tests.Status.FAILED : results.total() == 0 ? Tests.Status.NO_TESTS : Tests.Status.PASSED,
                results,
                files);
    }

    private Tests.Report report(Tests.Status status, Results results, List<Path> files) {
        return new Tests.Report(
                folder.pipeline(),
                setup.runtime.id(),
                status,
                results,
                errors.stream().map(secrets::mask).toList(),
                files.stream().map(folder::name).toList(),
                pages.stream().map(folder::name).toList(),
                !setup.isEmpty() && Files.exists(folder.log()) ? folder.name(folder.log()) : null);
    }
}
