package dev.stoker.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stoker.launch.ForeignJvm;
import dev.stoker.launch.Jvm;
import dev.stoker.protocol.Secrets;
import dev.stoker.store.Cache;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a pipeline's tests by Maven, with the plugins of its POM. */
public final class MavenRun {
    /** They are left out: what they make is no concern of tests, and signing would ask for a key. */
    static final List<String> PACKAGERS = List.of(
            "maven-shade-plugin",
            "maven-assembly-plugin",
            "maven-source-plugin",
            "maven-javadoc-plugin",
            "maven-gpg-plugin");

    private final TestFolder folder;
    private final Path pom;
    private final List<Framework> frameworks;
    private final List<String> command = new ArrayList<>();
    private @Nullable Process process;
    private boolean stopped;

    /** {@code arguments} are the user's, for Maven. */
    public MavenRun(
            Path maven,
            Path pom,
            TestFolder folder,
            List<Framework> frameworks,
            List<String> arguments,
            Cache cache,
            boolean offline) {
        this.folder = folder;
        this.pom = pom;
        this.frameworks = frameworks;
        command.addAll(List.of(maven.toString(), "--batch-mode", "--no-transfer-progress", "-Dstyle.color=never"));
        command.addAll(List.of("--file", derived().toString()));
        // Maven takes the home from the account, and Stoker from HOME.
        Path settings = cache.userHome().resolve(".m2/settings.xml");
        if (Files.exists(settings)) {
            command.addAll(List.of("--settings", settings.toString()));
        }
        if (offline) {
            command.add("--offline");
        }
        command.addAll(arguments);
        // Reports and checks are bound to this phase unless the POM says otherwise.
        command.add("verify");
    }

    /** Whether this plugin, as {@code group:artifact}, is a reason to run Maven. */
    public static boolean isNeededFor(String plugin) {
        return !PACKAGERS.contains(plugin.substring(plugin.indexOf(':') + 1));
    }

    /** Beside the POM, so that its relative paths and {@code basedir} hold. */
    private Path derived() {
        return pom.resolveSibling(".stoker-test-pom.xml");
    }

    /** Maven's exit status. */
    public int perform(Jvm jvm, Map<String, String> conf, Secrets secrets, OutputStream output) throws IOException {
        // Only its owner can read such a file, and conf may hold secrets.
        Path options = Files.createTempFile(folder.path(), "jvm", ".options");
        try {
            ForeignJvm.writeOptions(options, jvm, conf, folder.log());
            new DerivedPom(pom, folder).write(derived(), jvm, frameworks, options);
            Process maven = start(jvm);
            try (BufferedReader lines = maven.inputReader(UTF_8)) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    // Some builds of Maven reset the colour even in batch mode.
                    output.write((secrets.mask(line.replace("\u001b[0m", "")) + "\n").getBytes(UTF_8));
                }
            }
            return maven.waitFor();
        } catch (InterruptedException interrupted) {
            throw new InterruptedIOException();
        } finally {
            stop();
            Files.deleteIfExists(derived());
            Files.deleteIfExists(options);
        }
    }

    /** Whether the frameworks came to their end. Surefire sees to that itself. */
    public boolean finished() throws IOException {
        return !frameworks.contains(Framework.SCALATEST) || Call.scalaTestFinished(folder);
    }

    /** The first page of each report that a plugin has made, such as JaCoCo's. */
    public List<Path> pages() throws IOException {
        try (Stream<Path> files = Files.walk(folder.target(), 3)) {
            List<Path> all = files.filter(file -> file.endsWith("index.html"))
                    .filter(file -> !file.startsWith(folder.classes()) && !file.startsWith(folder.testClasses()))
                    .sorted()
                    .toList();
            return all.stream()
                    .filter(page ->
                            !all.contains(page.resolveSibling("../index.html").normalize()))
                    .toList();
        }
    }

    /** Ends Maven and the JVMs that it has started. It may be called from another thread. */
    public synchronized void stop() {
        stopped = true;
        if (process != null && process.isAlive()) {
            List<ProcessHandle> children = process.descendants().toList();
            process.toHandle().destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private synchronized Process start(Jvm jvm) throws IOException {
        if (stopped) {
            throw new InterruptedIOException("the tests were stopped");
        }
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.root().toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(jvm.variables());
        builder.environment().put("JAVA_HOME", jvm.jdk().home().toString());
        // Maven's own JVM only reads POMs and waits.
        builder.environment().putIfAbsent("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        process = builder.start();
        return process;
    }
}
