package dev.stoker.driver.jvm;

import java.beans.Introspector;
import java.io.IOException;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeAndComment;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator$;
import org.apache.spark.util.Utils$;
import scala.Option;

/** What Spark and Hadoop keep in static fields. */
public final class SparkState {
    private static final Duration STOPPING = Duration.ofSeconds(30);

    private SparkState() {}

    /** Does what Spark's shutdown hook would, and gives up after as long. Returns whether Spark has stopped. */
    public static boolean stop(ClassLoader loader) {
        CompletableFuture<Boolean> stopped = new CompletableFuture<>();
        Thread stopper = new Thread(
                () -> {
                    stop();
                    stopped.complete(true);
                },
                "stoker-stop");
        stopper.setDaemon(true);
        stopper.setContextClassLoader(loader);
        stopper.start();
        try {
            stopper.join(STOPPING.toMillis());
        } catch (InterruptedException interrupted) {
            Activity.doubt("the run interrupted the driver");
        }
        return stopped.getNow(false);
    }

    private static void stop() {
        Option<SparkContext> active = SparkContext$.MODULE$.getActive();
        if (active.isDefined()) {
            active.get().stop();
        }
    }

    /** Forgets all that belonged to the run, once Spark is stopped. */
    public static void forget(Loaders.RunLoader run) throws IOException, ReflectiveOperationException {
        SparkSession.clearDefaultSession();
        FileSystem.closeAll();
        Utils$.MODULE$.clearLocalRootDirs();
        Introspector.flushCaches();
        // Spark 3 finds a generated class by its source alone, though it is linked to the classes of one run. The
        // others stay, already compiled by the JIT. Spark 4 adds the class loader to the key, so none is found again.
        mapIn(CodeGenerator$.MODULE$)
                .keySet()
                .removeIf(key -> !(key instanceof CodeAndComment code) || run.isNamedIn(code.body()));
    }

    /** The map inside the cache, which each release of Spark wraps in more layers. */
    private static Map<?, ?> mapIn(Object cache) throws ReflectiveOperationException {
        if (cache instanceof Map<?, ?> map) {
            return map;
        }
        for (Class<?> type = cache.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getType().getSimpleName().endsWith("Cache")) {
                    field.setAccessible(true);
                    return mapIn(field.get(cache));
                }
            }
        }
        throw new NoSuchFieldException("the map inside " + cache.getClass());
    }
}
