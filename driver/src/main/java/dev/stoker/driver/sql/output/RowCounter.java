package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.Notice;
import dev.stoker.protocol.Data;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;
import org.slf4j.LoggerFactory;

/** Counts the rows of a write from its tasks' own metrics, so with no second pass. */
final class RowCounter extends SparkListener {
    /** By stage and partition, so that a task that ran twice counts once. */
    private final Map<List<Integer>, Long> rows = new ConcurrentHashMap<>();

    private RowCounter() {}

    static long written(SparkSession spark, Action write) throws Exception {
        RowCounter counter = new RowCounter();
        spark.sparkContext().addSparkListener(counter);
        try {
            write.run();
            try {
                spark.sparkContext().listenerBus().waitUntilEmpty();
            } catch (TimeoutException slowListener) {
                LoggerFactory.getLogger(RowCounter.class).warn("The count of written rows may be short", slowListener);
            }
        } finally {
            spark.sparkContext().removeSparkListener(counter);
        }
        return counter.rows.values().stream().mapToLong(Long::longValue).sum();
    }

    static void report(Data data, long rowCount) {
        Notice.show("Wrote", rowCount + (rowCount == 1 ? " row to " : " rows to ") + data.address());
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd task) {
        if (task.taskInfo().successful() && task.taskMetrics() != null) {
            rows.put(
                    List.of(task.stageId(), task.taskInfo().partitionId()),
                    task.taskMetrics().outputMetrics().recordsWritten());
        }
    }
}
