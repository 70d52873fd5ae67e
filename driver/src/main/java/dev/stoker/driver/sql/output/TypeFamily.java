package dev.stoker.driver.sql.output;

import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.VarcharType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** Groups the types whose values mean the same kind of thing. Rows are never cast from one group to another. */
enum TypeFamily {
    NUMBER,
    TEXT,
    DATETIME,
    BOOLEAN,
    BINARY,
    DAY_TIME_INTERVAL,
    YEAR_MONTH_INTERVAL,
    /** A type that is related only to itself. */
    OTHER;

    static TypeFamily of(DataType type) {
        if (type instanceof NumericType) {
            return NUMBER;
        } else if (type instanceof StringType || type instanceof CharType || type instanceof VarcharType) {
            return TEXT;
        } else if (type instanceof DateType || type instanceof TimestampType || type instanceof TimestampNTZType) {
            return DATETIME;
        } else if (type instanceof BooleanType) {
            return BOOLEAN;
        } else if (type instanceof BinaryType) {
            return BINARY;
        } else if (type instanceof DayTimeIntervalType) {
            return DAY_TIME_INTERVAL;
        }
        return type instanceof YearMonthIntervalType ? YEAR_MONTH_INTERVAL : OTHER;
    }

    static boolean areRelated(DataType from, DataType to) {
        return from instanceof NullType
                || from.catalogString().equals(to.catalogString())
                || (of(from) != OTHER && of(from) == of(to));
    }
}
