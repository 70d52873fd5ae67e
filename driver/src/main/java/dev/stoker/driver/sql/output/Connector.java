package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Notice;
import dev.stoker.protocol.Data;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.jspecify.annotations.Nullable;

/** An output that only Spark's connector can write, such as a Kafka topic. It is as safe as the connector is. */
final class Connector implements ExternalDestination {
    private final Data data;
    private final UnaryOperator<Dataset<Row>> fit;
    private final Consumer<DataFrameWriter<Row>> save;
    private @Nullable Dataset<Row> rows;

    Connector(Data data, UnaryOperator<Dataset<Row>> fit, Consumer<DataFrameWriter<Row>> save) {
        this.data = data;
        this.fit = fit;
        this.save = save;
    }

    /** @param option the one that takes the address */
    static Connector of(Data data, String format, String option, String address) {
        rejectPartitions(data, format);
        return new Connector(
                data,
                UnaryOperator.identity(),
                writer -> writer.format(format).option(option, address).save());
    }

    static void rejectPartitions(Data data, String format) {
        if (!data.partitionBy().isEmpty()) {
            throw DataError.OUTPUT_MISMATCH.at(
                    data, "an output in " + format + " format has no partitions", "remove `partition-by`");
        }
    }

    /** A connector may delete the old rows first, or keep part of a failed write, so all rows are computed before. */
    @Override
    public void stage(Dataset<Row> given, boolean alone) {
        rows = fit.apply(given).localCheckpoint();
    }

    @Override
    public Reversibility getReversibility() {
        return Reversibility.NONE;
    }

    @Override
    public Dataset<Row> getRows() {
        return Objects.requireNonNull(rows);
    }

    @Override
    public void write(String transactionId) {
        save.accept(getRows()
                .write()
                .options(data.options())
                .mode(data.mode() == Data.Mode.APPEND ? SaveMode.Append : SaveMode.Overwrite));
    }

    @Override
    public void afterCommit() {
        Notice.show("Wrote", data.address());
    }
}
