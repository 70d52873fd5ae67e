package dev.stoker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * HDFS and YARN on loopback, with one DataNode and one NodeManager. They run in a process of their own, from
 * {@code yarn/Cluster.java.txt}, which keeps Hadoop off this class path. It ends when this JVM does.
 */
final class MiniYarn implements AutoCloseable {
    private static final Path SOURCES = TestProject.CHECKOUT.resolve("cli/src/test/resources/yarn");
    private static final Path CLASS_PATH = TestProject.CHECKOUT.resolve("target/mini-yarn/class-path");

    private final Path folder;
    private final Process process;
    private final BufferedReader answers;
    private final Writer requests;
    private final String hdfs;

    /** YARN's own words, such as {@code FINISHED} and {@code SUCCEEDED}. */
    record Application(String id, String state, String finalStatus, String name) {}

    /** Returns once both take work. {@code folder} gets {@code cluster.log}, and the containers' logs in {@code containers}. */
    MiniYarn(Path folder) throws Exception {
        this.folder = Files.createDirectories(folder).toRealPath();
        String javaHome = Apache.jdk().toString();
        ProcessBuilder builder = new ProcessBuilder(
                        javaHome + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Xmx768m",
                        "--add-opens=java.base/java.lang=ALL-UNNAMED",
                        "-cp",
                        classPath(),
                        "--source",
                        "17",
                        SOURCES.resolve("Cluster.java.txt").toString())
                .directory(this.folder.toFile())
                .redirectError(this.folder.resolve("cluster.log").toFile());
        builder.environment().put("JAVA_HOME", javaHome);
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        builder.environment().put("SPARK_LOCAL_HOSTNAME", "localhost");
        builder.environment().merge("PATH", javaHome + "/bin", (old, own) -> own + File.pathSeparator + old);
        process = builder.start();
        answers = process.inputReader(UTF_8);
        requests = process.outputWriter(UTF_8);
        hdfs = ask("address").get(0)[0];
    }

    /** Starts a cluster in the given folder, and leaves it running until this process is ended. */
    public static void main(String[] arguments) throws Exception {
        try (MiniYarn cluster = new MiniYarn(Path.of(arguments[0]))) {
            System.out.println("HADOOP_CONF_DIR=" + cluster.confDir() + "\n" + cluster.hdfs());
            cluster.process.waitFor();
        }
    }

    /** The {@code HADOOP_CONF_DIR} of a client. */
    Path confDir() {
        return folder.resolve("conf");
    }

    String hdfs() {
        return hdfs;
    }

    /** All that the ResourceManager knows, oldest first. */
    List<Application> applications() throws IOException {
        return ask("applications").stream()
                .map(row -> new Application(row[0], row[1], row[2], row[3]))
                .toList();
    }

    /** Copies a file or folder to a path in HDFS. */
    void put(Path source, String target) throws IOException {
        ask("put", source.toAbsolutePath().toString(), target);
    }

    /** The files under a path in HDFS, by absolute path, with their modification times. A missing path has none. */
    Map<String, Instant> list(String path) throws IOException {
        Map<String, Instant> files = new TreeMap<>();
        ask("list", path).forEach(row -> files.put(row[0], Instant.ofEpochMilli(Long.parseLong(row[1]))));
        return files;
    }

    @Override
    public void close() {
        List<ProcessHandle> containers = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        containers.forEach(ProcessHandle::destroyForcibly);
    }

    /** A request is a line, and its answer is the lines up to an empty one. Tabs separate the fields of both. */
    private synchronized List<String[]> ask(String... request) throws IOException {
        CompletableFuture<Void> patience =
                CompletableFuture.runAsync(this::close, CompletableFuture.delayedExecutor(3, TimeUnit.MINUTES));
        try {
            requests.write(String.join("\t", request) + "\n");
            requests.flush();
            List<String[]> rows = new ArrayList<>();
            for (String line = answers.readLine(); !"".equals(line); line = answers.readLine()) {
                if (line == null) {
                    throw new IOException("the cluster has ended; see " + folder.resolve("cluster.log"));
                }
                rows.add(line.split("\t", -1));
            }
            if (!rows.isEmpty() && rows.get(0)[0].equals("failed")) {
                throw new IOException(Arrays.toString(request) + " failed: " + rows.get(0)[1]);
            }
            return rows;
        } finally {
            patience.cancel(false);
        }
    }

    private static synchronized String classPath() throws Exception {
        Path pom = SOURCES.resolve("pom.xml");
        if (CLASS_PATH.toFile().lastModified() < pom.toFile().lastModified()) {
            Files.deleteIfExists(CLASS_PATH);
            new TestProject(CLASS_PATH.getParent())
                    .file("pom.xml", Files.readAllBytes(pom))
                    .startProgram(
                            List.of("mvn", "-B", "-q", "dependency:build-classpath", "-Dmdep.outputFile=" + CLASS_PATH))
                    .finish()
                    .succeeds();
        }
        return Files.readString(CLASS_PATH).strip();
    }
}
