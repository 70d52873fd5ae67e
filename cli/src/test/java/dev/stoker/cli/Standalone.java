package dev.stoker.cli;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.jr.ob.JSON;

/** A standalone cluster of {@link Apache}'s Spark on loopback: a master, and workers 0 and 1 with 2 cores and 2g each. */
final class Standalone implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final int WORKERS = 2;

    /**
     * Runs its arguments in a new process group, which is killed when standard input ends. It ends when this JVM does,
     * in whatever way.
     */
    private static final String TETHER = """
            set -m
            (exec 3<&0; { read -r <&3; kill -KILL 0; } & exec "$@" </dev/null 3<&-) &
            wait $!
            """;

    private final Path folder;
    private final int port;
    private final int uiPort;
    private final List<Process> nodes = new ArrayList<>();

    /** Returns once both workers have registered. Logs go into {@code folder}. Every node gets {@code classPath}. */
    Standalone(Path folder, Path... classPath) throws Exception {
        this.folder = Files.createDirectories(folder).toRealPath();
        Path home = Apache.home();
        try (ServerSocket first = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ServerSocket second = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = first.getLocalPort();
            uiPort = second.getLocalPort();
        }
        Map<String, String> variables = Map.of(
                "SPARK_HOME",
                home.toString(),
                "SPARK_SCALA_VERSION",
                "2.12",
                "SPARK_LOCAL_IP",
                HOST,
                "SPARK_LOCAL_HOSTNAME",
                HOST,
                "SPARK_LOCAL_DIRS",
                Files.createDirectories(this.folder.resolve("local")).toString(),
                "SPARK_DAEMON_MEMORY",
                "256m",
                "SPARK_DAEMON_JAVA_OPTS",
                "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
                "SPARK_DIST_CLASSPATH",
                List.of(classPath).stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)),
                "JAVA_HOME",
                Apache.jdk().toString());
        try {
            start("master", variables, "master.Master", "--port", "" + port, "--webui-port", "" + uiPort);
            for (int worker = 0; worker < WORKERS; worker++) {
                String work = workerFolder(worker).toString();
                start(
                        "worker-" + worker,
                        variables,
                        "worker.Worker",
                        "--webui-port",
                        "0",
                        "--cores",
                        "2",
                        "--memory",
                        "2g",
                        "--work-dir",
                        work,
                        master());
            }
            TestProject.await("the workers to register; see " + folder, this::isReady);
        } catch (Exception | AssertionError failure) {
            close();
            throw failure;
        }
    }

    String master() {
        return "spark://" + HOST + ":" + port;
    }

    /** What the master's UI gives as JSON: {@code workers}, {@code activeapps}, {@code completedapps} and so on. */
    Map<String, Object> state() throws IOException {
        URI address = URI.create("http://" + HOST + ":" + uiPort + "/json/");
        try (InputStream answer = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return JSON.std.mapFrom(answer);
        }
    }

    /** Holds {@code <application>/<executor>/stderr} and the files that each executor has fetched. */
    Path workerFolder(int worker) {
        return folder.resolve("worker-" + worker);
    }

    /** Sends SIGKILL to a worker and its executors. */
    void killWorker(int worker) {
        kill(nodes.get(1 + worker));
    }

    @Override
    public void close() {
        nodes.forEach(Standalone::kill);
    }

    private void start(String name, Map<String, String> variables, String main, String... arguments)
            throws IOException {
        String launcher = variables.get("SPARK_HOME") + "/bin/spark-class";
        List<String> command = new ArrayList<>(List.of("bash", "-c", TETHER, name, "bash", launcher));
        command.addAll(List.of("org.apache.spark.deploy." + main, "--host", HOST));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(name + ".log").toFile());
        builder.environment().putAll(variables);
        nodes.add(builder.start());
    }

    private boolean isReady() {
        if (!nodes.stream().allMatch(Process::isAlive)) {
            throw new AssertionError("a node has ended; see " + folder);
        }
        try {
            return Integer.valueOf(WORKERS).equals(state().get("aliveworkers"));
        } catch (IOException starting) {
            return false;
        }
    }

    /** Parents go first, so that a worker cannot replace an executor. */
    private static void kill(Process node) {
        node.descendants().toList().forEach(ProcessHandle::destroyForcibly);
        node.destroyForcibly().onExit().join();
    }
}
