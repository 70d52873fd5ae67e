package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Formats;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.driver.sql.storage.Swap;
import dev.stoker.protocol.Data;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * An input, ready to be queried.
 *
 * @param texts what is text without being declared so, by its column and the keys within that
 */
public record Input(Dataset<Row> rows, Map<List<String>, TextColumn> texts) {
    Input(Dataset<Row> rows) {
        this(rows, Map.of());
    }

    /**
     * Examines an input.
     *
     * @param alsoWritten whether the pipeline writes it too, so that it is absent before the first run
     */
    public static Input read(SparkSession spark, Data data, boolean alsoWritten) throws Exception {
        StructType declared = declared(data);
        Input input = data.kind() == Data.Kind.TABLE
                ? table(spark, data, declared, alsoWritten)
                : PathInput.read(spark, data, declared, alsoWritten);
        return input.inOrderOf(declared);
    }

    private static StructType declared(Data data) {
        try {
            return data.schema() == null
                    ? new StructType()
                    : CharVarcharUtils.replaceCharVarcharWithStringInSchema(StructType.fromDDL(data.schema()));
        } catch (Exception invalid) {
            throw DataError.WRONG_SCHEMA.at(
                    data,
                    "the `schema` of `" + data.name() + "` is not valid: "
                            + String.valueOf(invalid.getMessage())
                                    .strip()
                                    .lines()
                                    .findFirst()
                                    .orElse(""),
                    "write it as \"id BIGINT, `unit price` DECIMAL(10, 2), day DATE\"");
        }
    }

    private static Input table(SparkSession spark, Data data, StructType declared, boolean alsoWritten)
            throws Exception {
        DataFrameReader reader = spark.read().options(data.options());
        String format = data.format();
        if (format != null) {
            Formats.isFiles(spark, data, format);
        }
        if (format != null && List.of("jdbc", "kafka").contains(format)) {
            reader.format(format).option(format.equals("jdbc") ? "dbtable" : "subscribe", data.address());
            return typed(reader.load(), data, declared);
        }
        if (Names.isTable(spark, data.address())) {
            recover(spark, data);
            return typed(reader.table(data.address()), data, declared);
        }
        if (alsoWritten) {
            return empty(spark, data, declared, "is not written yet");
        }
        boolean hive =
                spark.conf().get("spark.sql.catalogImplementation", "in-memory").equals("hive");
        throw DataError.MISSING_INPUT.at(
                data,
                "there is no table `" + data.address() + "`",
                hive
                        ? "run the pipeline that creates it first"
                        : "set `hive = true` on this pipeline and on the one that creates the table");
    }

    /** The folder of a table in the metastore may be in the middle of a swap, as that of a path may. */
    private static void recover(SparkSession spark, Data data) throws Exception {
        List<String> name = Names.parts(data.address());
        if (name.size() > 2 && !name.get(0).equals("spark_catalog")) {
            return;
        }
        SessionCatalog catalog = spark.sessionState().catalog();
        String table = name.get(name.size() - 1);
        TableIdentifier identifier =
                new TableIdentifier(table, Option.apply(name.size() > 1 ? name.get(name.size() - 2) : null));
        if (catalog.tableExists(identifier)) {
            Option<URI> location =
                    catalog.getTableMetadata(identifier).storage().locationUri();
            if (location.isDefined()) {
                Swap.recover(new Path(location.get()), Options.hadoop(spark, data));
            }
        }
    }

    /** For formats with types of their own: casts the declared columns, and fails on a value that does not fit. */
    static Input typed(Dataset<Row> rows, Data data, StructType declared) {
        Dataset<Row> typed = rows;
        for (StructField stated : declared.fields()) {
            StructField found = Names.field(rows.schema(), stated.name());
            if (found == null) {
                throw DataError.WRONG_SCHEMA.at(
                        data,
                        "the `schema` of `" + data.name() + "` names `" + stated.name() + "`, which " + data.address()
                                + " does not have",
                        "its columns are " + Names.excerpt(String.join(", ", rows.columns())));
            }
            if (!found.dataType().catalogString().equals(stated.dataType().catalogString())) {
                Column column = Names.column(found.name());
                Column cast = functions.expr("try_cast(" + Names.quoted(found.name()) + " AS "
                        + stated.dataType().sql() + ")");
                Column failure = functions.raise_error(functions.concat(
                        functions.lit("column `" + found.name() + "` of " + data.address() + " is declared "
                                + stated.dataType().sql() + ", and holds "),
                        column.cast(DataTypes.StringType)));
                typed = typed.withColumn(
                        found.name(), functions.when(column.isNotNull(), functions.coalesce(cast, failure)));
            }
        }
        return new Input(typed);
    }

    /** An input with no rows, whose columns only a schema can tell. */
    static Input empty(SparkSession spark, Data data, StructType declared, String reason) {
        if (declared.isEmpty()) {
            throw DataError.MISSING_INPUT.at(
                    data,
                    "input `" + data.name() + "` has no columns: " + data.address() + " " + reason,
                    "if it may be empty, state its columns: schema = \"id BIGINT, ...\"");
        }
        return new Input(spark.createDataFrame(List.<Row>of(), declared));
    }

    private Input inOrderOf(StructType declared) {
        if (declared.size() != rows.columns().length || Arrays.equals(declared.fieldNames(), rows.columns())) {
            return this;
        }
        return new Input(
                rows.select(
                        Arrays.stream(declared.fieldNames()).map(Names::column).toArray(Column[]::new)),
                texts);
    }
}
