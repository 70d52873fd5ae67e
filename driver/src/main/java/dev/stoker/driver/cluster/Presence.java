package dev.stoker.driver.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stoker.driver.jvm.JvmState;
import dev.stoker.protocol.cluster.Node;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;

/** The plugin with which an executor presents itself to the {@link Supervisor}, before it takes a task. */
public final class Presence implements SparkPlugin, ExecutorPlugin {

    static final String MARKERS = "markers";
    static final String PYTHONS = "pythons";
    static final String SCRATCH = "scratch";
    static final String GUARD = "guard";
    static final String UNGUARDED = "unguarded";

    @Override
    public DriverPlugin driverPlugin() {
        try {
            Class<?> supervisor;
            try {
                supervisor = ClassLoader.getSystemClassLoader().loadClass("dev.stoker.driver.cluster.Supervisor");
            } catch (ClassNotFoundException withoutAgent) {
                supervisor = Supervisor.class;
            }
            return (DriverPlugin) supervisor.getMethod("current").invoke(null);
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("Stoker's plugin runs only under Stoker", failure);
        }
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return this;
    }

    @Override
    public void init(PluginContext context, Map<String, String> questions) {
        String scratch = questions.getOrDefault(SCRATCH, "");
        if (!scratch.isEmpty()) {
            guard(context, scratch);
        }
        Node node = describe(
                "executor " + context.executorID() + " on " + org.apache.spark.util.Utils.localHostName(),
                questions.getOrDefault(MARKERS, "").lines().toList(),
                Boolean.parseBoolean(questions.get(PYTHONS)));
        if (!(ask(context, "node " + node.text()) instanceof Map<?, ?> variables)) {
            throw new IllegalStateException("the driver has refused this executor");
        }
        if (!variables.isEmpty()) {
            JvmState.addVariables(variables);
        }
    }

    static Node describe(String name, List<String> markers, boolean withPythons) {
        List<String> jars = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(File::new)
                .filter(File::isFile)
                .map(File::getName)
                .distinct()
                .sorted()
                .toList();
        return new Node(
                name,
                org.apache.spark.package$.MODULE$.SPARK_VERSION(),
                scala.util.Properties.versionNumberString(),
                System.getProperty("java.version"),
                System.getProperty("os.name") + " " + System.getProperty("os.arch"),
                withPythons ? pythons() : List.of(),
                jars,
                markers.stream().filter(marker -> !new File(marker).exists()).toList());
    }

    private static List<String> pythons() {
        Set<String> versions = new LinkedHashSet<>();
        for (String folder : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator)) {
            File[] programs = new File(folder).listFiles((parent, name) -> name.matches("python3(\\.\\d+)?"));
            for (File program : programs == null ? List.<File>of() : List.of(programs)) {
                try (InputStream answer =
                        new ProcessBuilder(program.getPath(), "-V").start().getInputStream()) {
                    versions.add(new String(answer.readAllBytes(), UTF_8)
                            .replace("Python", "")
                            .strip());
                } catch (IOException broken) {
                    // Then it is no Python that a pipeline could use.
                }
            }
        }
        versions.remove("");
        return List.copyOf(versions);
    }

    private static void guard(PluginContext context, String scratch) {
        Consumer<String> report = line -> ask(context, GUARD + " " + line);
        try {
            Attachment.attach()
                    .loadClass("dev.stoker.driver.guard.Guard")
                    .getMethod("enter", String.class, Consumer.class)
                    .invoke(null, scratch, report);
        } catch (ReflectiveOperationException | LinkageError failure) {
            ask(context, UNGUARDED + " " + Objects.requireNonNullElse(failure.getCause(), failure));
            throw new IllegalStateException("this executor cannot be guarded", failure);
        }
    }

    private static @Nullable Object ask(PluginContext context, String message) {
        try {
            return context.ask(message);
        } catch (Exception failure) {
            throw new IllegalStateException("the driver does not answer", failure);
        }
    }
}
