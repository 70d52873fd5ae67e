package dev.stoker.testing;

import dev.stoker.maven.Releases;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Program;
import dev.stoker.python.VirtualEnvironment;
import dev.stoker.resolve.Environment;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One call of a framework: its own launcher as the program, with the user's arguments after those that it needs. */
public final class Call {
    /** What ScalaTest prints, in a file. Nothing else tells a run that ended from one that a test ended. */
    static final String SCALATEST_OUTPUT = "scalatest.txt";

    private static final String PYTEST_REPORT = "TEST-pytest.xml";
    private static final int PYTEST_FOUND_NONE = 5;

    private final Framework framework;
    private final TestFolder folder;
    private final List<String> users = new ArrayList<>();
    /** Files that are there once the framework has come to its end. */
    private final List<String> proofs = new ArrayList<>();

    private @Nullable String copy;

    public Call(Framework framework, TestFolder folder, List<String> arguments) {
        this.framework = framework;
        this.folder = folder;
        // The verdict is read from the reports, so they are written here, and copied to where the user wants them.
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            String[] parts = argument.split("=", 2);
            if (framework.placesReports(parts[0]) && (parts.length == 2 || rest.hasNext())) {
                copy = parts.length == 2 ? parts[1] : rest.next();
            } else {
                users.add(argument);
            }
        }
    }

    public Program junit(JvmTests tests, Environment environment) {
        List<String> arguments = new ArrayList<>();
        if (Releases.compare(JunitPlatform.platformOf(environment), "1.10.0-M1") >= 0) {
            arguments.add("execute");
        }
        arguments.add("--reports-dir=" + folder.name(folder.reports()));
        if (!has("--disable-ansi-colors|--color-palette|--single-color")) {
            arguments.add("--disable-ansi-colors");
        }
        if (!has("--disable-banner") && Releases.compare(JunitPlatform.platformOf(environment), "1.5") >= 0) {
            arguments.add("--disable-banner");
        }
        if (!has("-[ufdopcmri](?!p)|--select|--scan|--uid")) {
            arguments.add("--scan-class-path=" + folder.name(folder.testClasses()));
            if (!has("-n|--include-classname")) {
                // The launcher would pass over a class without `Test` in its name. Those that end in IT are left out
                // by Maven too.
                arguments.add("--include-classname=^(?!.*IT(\\$.*)?$).*$");
            }
        }
        if (!has("-[eE]|--(in|ex)clude-engine")) {
            if (tests.uses(JvmTests.Api.JUPITER)) {
                proofs.add("TEST-junit-jupiter.xml");
            }
            if (tests.uses(JvmTests.Api.JUNIT_4)) {
                proofs.add("TEST-junit-vintage.xml");
            }
        }
        return main("org.junit.platform.console.ConsoleLauncher", arguments);
    }

    public Program scalaTest() {
        List<String> arguments = new ArrayList<>(List.of(
                "-R",
                folder.name(folder.testClasses()),
                "-u",
                folder.name(folder.reports()),
                "-fW",
                folder.name(folder.reports().resolve(SCALATEST_OUTPUT))));
        if (!has("-[oe]")) {
            arguments.add("-oW");
        }
        return main("org.scalatest.tools.Runner", arguments);
    }

    /** {@code path} is where the tests' imports are sought. */
    public Program pytest(PythonTests tests, VirtualEnvironment environment, List<String> path) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "--rootdir=" + folder.root(),
                "--junitxml=" + folder.name(folder.reports().resolve(PYTEST_REPORT)),
                "--override-ini=cache_dir=" + folder.name(folder.path().resolve("pytest-cache"))));
        arguments.addAll(tests.options());
        arguments.addAll(users);
        proofs.add(PYTEST_REPORT);
        Path script = environment.sitePackages().resolve("pytest/__main__.py");
        return new Program.Python(script.toString(), arguments, List.of(), tests.modules(path));
    }

    /** Whether the framework came to its end. A test that calls {@code exit(0)} ends it with the same status. */
    public boolean finished() throws IOException {
        return framework == Framework.SCALATEST
                ? scalaTestFinished(folder)
                : proofs.stream().allMatch(name -> Files.exists(folder.reports().resolve(name)));
    }

    static boolean scalaTestFinished(TestFolder folder) throws IOException {
        Path output = folder.reports().resolve(SCALATEST_OUTPUT);
        boolean finished = Files.exists(output)
                && Files.readString(output, StandardCharsets.ISO_8859_1).contains("Run completed");
        Files.deleteIfExists(output);
        return finished;
    }

    /** Whether this exit status says that no test failed. */
    public boolean isClean(int status) {
        return status == 0 || (framework == Framework.PYTEST && status == PYTEST_FOUND_NONE);
    }

    /** Puts the reports where the user's arguments asked for them, if they did. */
    public void copyReports() throws IOException {
        if (copy == null) {
            return;
        }
        Path place = folder.root().resolve(copy);
        for (Path report : Results.filesIn(folder.reports())) {
            Path target = framework == Framework.PYTEST ? place : place.resolve(report.getFileName());
            Files.createDirectories(target.getParent());
            Files.copy(report, target, StandardCopyOption.REPLACE_EXISTING);
        }
    }

    private Program main(String className, List<String> arguments) {
        arguments.addAll(users);
        return new Program.Main(className, arguments, List.of(), new Location("stoker.toml", 0));
    }

    private boolean has(String start) {
        Pattern pattern = Pattern.compile(start);
        return users.stream().anyMatch(argument -> pattern.matcher(argument).lookingAt());
    }
}
