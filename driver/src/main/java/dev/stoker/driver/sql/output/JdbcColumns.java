package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.protocol.Data;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.datasources.jdbc.JdbcUtils;
import org.apache.spark.sql.jdbc.JdbcDialect;
import org.apache.spark.sql.jdbc.JdbcType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Checks rows against the columns of a database's table. A column that the rows lack gets its default. */
final class JdbcColumns {
    private JdbcColumns() {}

    /** Returns the rows with the table's spelling of the column names. */
    static Dataset<Row> fit(Data data, Dataset<Row> rows, ResultSetMetaData table, JdbcDialect dialect)
            throws SQLException {
        Dataset<Row> checked = rows;
        List<String> names = new ArrayList<>();
        for (StructField field : rows.schema().fields()) {
            int index = findColumn(data, table, field.name());
            names.add(table.getColumnName(index));
            if (field.dataType() instanceof NullType) {
                // The setter needs a type for its NULL.
                checked = checked.withColumn(
                        field.name(), Names.column(field.name()).cast(getNullType(table.getColumnType(index))));
                continue;
            }
            JdbcType defaultType = JdbcUtils.getJdbcType(field.dataType(), dialect);
            if (defaultType.databaseTypeDefinition().equalsIgnoreCase(table.getColumnTypeName(index))) {
                continue;
            }
            TypeFamily source = TypeFamily.of(field.dataType());
            TypeFamily target = getFamily(table.getColumnType(index));
            // A database parses a date from text or rejects it, and some have no BOOLEAN.
            boolean related = source == target
                    || target == TypeFamily.OTHER
                    || (source == TypeFamily.TEXT && target == TypeFamily.DATETIME)
                    || (source == TypeFamily.BOOLEAN && target == TypeFamily.NUMBER)
                    || (source == TypeFamily.NUMBER && target == TypeFamily.BOOLEAN)
                    || target == getFamily(defaultType.jdbcNullType());
            if (!related) {
                throw DataError.OUTPUT_MISMATCH.at(
                        data,
                        data.address() + " holds `" + field.name() + "` as " + table.getColumnTypeName(index)
                                + ", and the new rows have it as "
                                + field.dataType().sql(),
                        "convert it in the query, with CAST or a function");
            }
            DataType roundedType = findRoundedType(field.dataType(), table, index);
            if (roundedType != null) {
                checked = TableColumns.rejectChangedValues(checked, field, roundedType);
            }
        }
        return checked.toDF(names.toArray(String[]::new));
    }

    private static int findColumn(Data data, ResultSetMetaData table, String name) throws SQLException {
        int match = 0;
        for (int index = 1; index <= table.getColumnCount(); index++) {
            String column = table.getColumnName(index);
            match = column.equals(name) || (match == 0 && column.equalsIgnoreCase(name)) ? index : match;
        }
        if (match == 0) {
            throw DataError.OUTPUT_MISMATCH.at(
                    data,
                    data.address() + " has no column `" + name + "`",
                    "leave it out, or add it in the database with ALTER TABLE");
        }
        return match;
    }

    /** Returns the type to which the database would silently round a value of {@code source}, or null. */
    private static @Nullable DataType findRoundedType(DataType source, ResultSetMetaData table, int index)
            throws SQLException {
        if (!(source instanceof FractionalType)) {
            return null;
        }
        return switch (table.getColumnType(index)) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT ->
                DataTypes.createDecimalType(DecimalType.MAX_PRECISION(), 0);
            case Types.NUMERIC, Types.DECIMAL ->
                table.getPrecision(index) > 0
                                && table.getPrecision(index) <= DecimalType.MAX_PRECISION()
                                && table.getScale(index) >= 0
                        ? DataTypes.createDecimalType(DecimalType.MAX_PRECISION(), table.getScale(index))
                        : null;
            default -> null;
        };
    }

    private static DataType getNullType(int jdbcType) {
        return switch (getFamily(jdbcType)) {
            case NUMBER -> DataTypes.IntegerType;
            case DATETIME -> jdbcType == Types.DATE ? DataTypes.DateType : DataTypes.TimestampType;
            case BOOLEAN -> DataTypes.BooleanType;
            case BINARY -> DataTypes.BinaryType;
            default -> DataTypes.StringType;
        };
    }

    private static TypeFamily getFamily(int jdbcType) {
        return switch (jdbcType) {
            case Types.TINYINT,
                    Types.SMALLINT,
                    Types.INTEGER,
                    Types.BIGINT,
                    Types.REAL,
                    Types.FLOAT,
                    Types.DOUBLE,
                    Types.NUMERIC,
                    Types.DECIMAL -> TypeFamily.NUMBER;
            case Types.CHAR,
                    Types.VARCHAR,
                    Types.LONGVARCHAR,
                    Types.NCHAR,
                    Types.NVARCHAR,
                    Types.LONGNVARCHAR,
                    Types.CLOB,
                    Types.NCLOB -> TypeFamily.TEXT;
            case Types.DATE, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> TypeFamily.DATETIME;
            case Types.BIT, Types.BOOLEAN -> TypeFamily.BOOLEAN;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> TypeFamily.BINARY;
            default -> TypeFamily.OTHER;
        };
    }
}
