package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.PendingWrite;
import dev.stoker.driver.sql.storage.Reflection;
import dev.stoker.protocol.Data;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.api.python.PythonUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.datasources.jdbc.JdbcOptionsInWrite;
import org.apache.spark.sql.execution.datasources.jdbc.JdbcUtils;
import org.apache.spark.sql.execution.datasources.jdbc.JdbcUtils$;
import org.apache.spark.sql.jdbc.JdbcDialect;
import org.apache.spark.sql.jdbc.JdbcDialects;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import scala.Function3;

/**
 * A table of a database. The driver deletes and inserts its rows in one transaction, because Spark's connector drops
 * the table to replace them, and commits each partition by itself.
 */
final class JdbcTable implements ExternalDestination {
    /** The driver holds one partition at a time. */
    private static final int MAX_PARTITION_ROWS = 100_000;

    private final Data data;
    private final JdbcOptionsInWrite options;
    private final JdbcDialect dialect;
    private final JdbcTransaction transaction;
    private @Nullable Dataset<Row> rows;
    private long rowCount;
    private boolean exists;

    /** @param connectorOptions those of Spark's connector, with {@code url} and {@code dbtable} */
    JdbcTable(Data data, Map<String, String> connectorOptions, JdbcTransaction transaction) {
        Connector.rejectPartitions(data, "jdbc");
        this.data = data;
        this.options = new JdbcOptionsInWrite(PythonUtils.toScalaMap(connectorOptions));
        this.dialect = JdbcDialects.get(options.url());
        this.transaction = transaction;
    }

    private Connection connect() {
        return dialect.createConnectionFactory(options).apply(-1);
    }

    @Override
    public void stage(Dataset<Row> given, boolean alone) throws SQLException {
        Dataset<Row> fitted = given;
        try (Connection connection = connect()) {
            exists = hasTable(connection);
            if (exists) {
                try (Statement statement = connection.createStatement();
                        ResultSet empty = statement.executeQuery(dialect.getSchemaQuery(options.table()))) {
                    fitted = JdbcColumns.fit(data, given, empty.getMetaData(), dialect);
                }
                if (data.mode() == Data.Mode.REPLACE && hasRows(connection)) {
                    requireReplaceable(connection);
                }
            }
        }
        rows = fitted.localCheckpoint();
        rowCount = rows.count();
    }

    /** Spark 4.3 throws for a missing table if its dialect does not know the error. Any other cause fails the CREATE. */
    private boolean hasTable(Connection connection) {
        try {
            return JdbcUtils.tableExists(connection, options);
        } catch (Exception exception) {
            LoggerFactory.getLogger(JdbcTable.class).info("Cannot query {}", data.address(), exception);
            return false;
        }
    }

    private boolean hasRows(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setMaxRows(1);
            try (ResultSet first = statement.executeQuery("SELECT 1 FROM " + options.table())) {
                return first.next();
            }
        }
    }

    private void requireReplaceable(Connection connection) throws SQLException {
        if (data.defaultMode()) {
            throw DataError.UNSAFE_OUTPUT.at(
                    data,
                    "the table `" + data.address() + "` has rows, and the output `" + data.name()
                            + "` states no `mode`",
                    "set mode = \"append\" to keep those rows, or mode = \"replace\" to delete them");
        }
        DatabaseMetaData database = connection.getMetaData();
        if (!database.supportsTransactions()) {
            throw DataError.UNSAFE_OUTPUT.at(
                    data,
                    "the database of `" + data.address() + "` has no transactions, so a failed `replace` would lose"
                            + " the table's rows",
                    "set mode = \"append\", and delete the old rows in the database");
        }
        List<String> parts = Stream.of(options.table().split("\\.", -1))
                .map(part -> normalizeIdentifier(database, part))
                .toList();
        String table = parts.get(parts.size() - 1);
        String qualifier = parts.size() > 1 ? parts.get(parts.size() - 2) : null;
        boolean hasSchemas = database.supportsSchemasInDataManipulation();
        String catalog = hasSchemas || qualifier == null ? connection.getCatalog() : qualifier;
        String schema = hasSchemas && qualifier == null ? connection.getSchema() : hasSchemas ? qualifier : null;
        try (ResultSet keys = database.getExportedKeys(catalog, schema, table)) {
            while (keys.next()) {
                int rule = keys.getInt("DELETE_RULE");
                String other = keys.getString("FKTABLE_NAME");
                if (rule != DatabaseMetaData.importedKeyRestrict
                        && rule != DatabaseMetaData.importedKeyNoAction
                        && !table.equalsIgnoreCase(other)) {
                    throw DataError.UNSAFE_OUTPUT.at(
                            data,
                            "replacing the rows of `" + data.address() + "` would also change `" + other
                                    + "`, through the ON DELETE action of its foreign key",
                            "write to another table, and merge that into `" + data.address() + "` in the database");
                }
            }
        }
    }

    /** Returns an identifier as the database's catalog stores it. */
    private static String normalizeIdentifier(DatabaseMetaData database, String identifier) {
        try {
            if (identifier.matches("(?s)[\"`\\[].*[\"`\\]]")) {
                return identifier.substring(1, identifier.length() - 1);
            } else if (database.storesUpperCaseIdentifiers()) {
                return identifier.toUpperCase(Locale.ROOT);
            }
            return database.storesLowerCaseIdentifiers() ? identifier.toLowerCase(Locale.ROOT) : identifier;
        } catch (SQLException exception) {
            throw new IllegalStateException(exception);
        }
    }

    /** Many databases commit the open transaction at a CREATE TABLE, so it comes before that begins. */
    @Override
    public void prepare() throws SQLException {
        if (!exists) {
            try (Connection connection = connect()) {
                JdbcUtils.createTable(connection, options.table(), getRows().schema(), false, options);
            }
        }
    }

    @Override
    public Reversibility getReversibility() {
        return Reversibility.TRANSACTION;
    }

    @Override
    public Dataset<Row> getRows() {
        return Objects.requireNonNull(rows);
    }

    @Override
    public void write(String transactionId) throws Exception {
        Connection connection = transaction.getConnection(this::connect);
        if (exists && data.mode() == Data.Mode.REPLACE) {
            try (Statement statement = connection.createStatement()) {
                statement.setQueryTimeout(options.queryTimeout());
                statement.executeUpdate("DELETE FROM " + options.table() + " WHERE 1 = 1");
            }
        }
        StructField[] fields = getRows().schema().fields();
        String columns = Stream.of(fields)
                .map(field -> dialect.quoteIdentifier(field.name()))
                .collect(Collectors.joining(", "));
        String parameters = String.join(", ", Collections.nCopies(fields.length, "?"));
        try (PreparedStatement insert = connection.prepareStatement(
                "INSERT INTO " + options.table() + " (" + columns + ") VALUES (" + parameters + ")")) {
            insert.setQueryTimeout(options.queryTimeout());
            insertRows(connection, insert, fields);
        }
    }

    @SuppressWarnings("unchecked") // The setter is Spark's own, so that each value is bound as its connector binds it.
    private void insertRows(Connection connection, PreparedStatement insert, StructField[] fields) throws Exception {
        List<Function3<PreparedStatement, Row, Object, ?>> setters = new ArrayList<>();
        int[] nullTypes = new int[fields.length];
        for (int index = 0; index < fields.length; index++) {
            setters.add((Function3<PreparedStatement, Row, Object, ?>)
                    Reflection.invoke(JdbcUtils$.MODULE$, "makeSetter", connection, dialect, fields[index].dataType()));
            nullTypes[index] =
                    JdbcUtils.getJdbcType(fields[index].dataType(), dialect).jdbcNullType();
        }
        Dataset<Row> partitioned = rowCount > MAX_PARTITION_ROWS
                ? getRows().repartition(Math.toIntExact(rowCount / MAX_PARTITION_ROWS + 1))
                : getRows();
        int batchSize = 0;
        for (Iterator<Row> iterator = partitioned.toLocalIterator(); iterator.hasNext(); ) {
            Row row = iterator.next();
            for (int index = 0; index < fields.length; index++) {
                if (row.isNullAt(index)) {
                    insert.setNull(index + 1, nullTypes[index]);
                } else {
                    setters.get(index).apply(insert, row, index);
                }
            }
            insert.addBatch();
            if (++batchSize == options.batchSize() || !iterator.hasNext()) {
                insert.executeBatch();
                batchSize = 0;
            }
        }
    }

    @Override
    public void commit() throws SQLException {
        transaction.commit();
    }

    @Override
    public PendingWrite.State findWrite(String transactionId) throws SQLException {
        return transaction.isUncommitted() ? PendingWrite.State.ABSENT : PendingWrite.State.UNKNOWN;
    }

    @Override
    public void afterCommit() {
        RowCounter.report(data, rowCount);
    }

    @Override
    public void close() throws IOException {
        transaction.close();
    }
}
