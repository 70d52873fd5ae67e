package dev.stoker.launch;

import dev.stoker.protocol.Lease;
import dev.stoker.runtime.Jdk;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import dev.stoker.store.Sha256;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A runtime's classes, parsed and verified once into a file that new JVMs map. It holds Spark's and the JDK's classes
 * alone, so it serves every project. A process of its own makes it, by watching a rehearsal.
 */
public final class ClassArchive {
    private static final Duration PATIENCE = Duration.ofMinutes(15);
    private static final Duration RETRY_AFTER = Duration.ofDays(1);

    private final Jvm jvm;
    private final Path file;

    public ClassArchive(Cache cache, Jvm jvm) {
        this.jvm = jvm;
        // The JVM ignores an archive whose jars have moved or been touched, so such a one must be made again.
        Path jars = jvm.environment().sparkHome().resolve("jars");
        String state = String.join(
                "\n",
                jars.toString(),
                Long.toString(jars.toFile().lastModified()),
                jvm.jdk().toString());
        this.file = cache.entry(
                "archives-v1",
                jvm.environment().runtime().id() + "-" + Sha256.of(state).substring(0, 12) + ".jsa");
    }

    /** The option that uses it, if it is there. */
    List<String> option() {
        return Files.exists(file) ? List.of("-XX:SharedArchiveFile=" + file) : List.of();
    }

    /** Starts making it at a low priority, unless it is there, is being made, or could not be made today. */
    public void makeInBackground() {
        Path log = sibling(file, ".log");
        if (Files.exists(file) || log.toFile().lastModified() > System.currentTimeMillis() - RETRY_AFTER.toMillis()) {
            return;
        }
        try {
            Files.createDirectories(file.getParent());
            List<String> command = List.of(
                    "nice",
                    "-n",
                    "19",
                    Jdk.own().java(),
                    "-Xmx32m",
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    System.getProperty("java.class.path"),
                    ClassArchive.class.getName(),
                    file.toString(),
                    jvm.driverJar().toString(),
                    String.join(File.pathSeparator, jvm.environment().sparkJars()),
                    jvm.jdk().java());
            JavaCommand.detached(command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException readOnlyCache) {
            // Runs start more slowly without it, and are otherwise the same.
        }
    }

    /** The background process. Its arguments are the archive, the driver's jar, Spark's class path and its {@code java}. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path archive = Path.of(arguments[0]);
        Path work = sibling(archive, ".work");
        try (Lease lease = Lease.tryAcquire(sibling(archive, ".lock"))) {
            if (lease == null || Files.exists(archive)) {
                return;
            }
            Aside.delete(work);
            Files.createDirectories(work);
            try {
                if (rehearse(arguments[3], work, arguments[1], arguments[2])
                        && dump(arguments[3], work, arguments[2])) {
                    Aside.rename(work.resolve("archive"), archive);
                } else {
                    Aside.rename(work.resolve("log"), sibling(archive, ".log"));
                }
            } finally {
                Aside.delete(work);
            }
        }
    }

    private static boolean rehearse(String java, Path work, String driverJar, String sparkJars)
            throws IOException, InterruptedException {
        List<String> arguments = JvmOptions.defaults(List.of(sparkJars.split(File.pathSeparator)), List.of(), Map.of());
        LocalConf.withEventLog(LocalConf.defaults("rehearsal"), work)
                .forEach((key, value) -> arguments.add("-D" + key + "=" + value));
        arguments.addAll(List.of(
                "-Xmx1g",
                "-Xshare:off",
                "-XX:TieredStopAtLevel=1",
                "-XX:DumpLoadedClassList=classes",
                "-Dspark.sql.shuffle.partitions=2",
                "-cp",
                sparkJars + File.pathSeparator + driverJar,
                "dev.stoker.driver.Rehearsal"));
        return succeeds(java, work, arguments);
    }

    private static boolean dump(String java, Path work, String sparkJars) throws IOException, InterruptedException {
        return succeeds(
                java,
                work,
                List.of(
                        "-Xshare:dump",
                        "-XX:SharedClassListFile=classes",
                        "-XX:SharedArchiveFile=archive",
                        "-cp",
                        sparkJars));
    }

    private static boolean succeeds(String java, Path work, List<String> arguments)
            throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(JavaCommand.of(java, work.resolve("arguments"), arguments))
                .directory(work.toFile())
                .redirectErrorStream(true)
                .redirectOutput(work.resolve("log").toFile());
        builder.environment().keySet().retainAll(List.of("PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE"));
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        Process process = builder.start();
        boolean ended = process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        process.destroyForcibly();
        return ended && process.exitValue() == 0;
    }

    private static Path sibling(Path archive, String suffix) {
        return archive.resolveSibling(archive.getFileName() + suffix);
    }
}
