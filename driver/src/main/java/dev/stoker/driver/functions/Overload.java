package dev.stoker.driver.functions;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/**
 * One method behind a function's name.
 *
 * @param number the static method of the {@link FunctionSet} is {@code call} and this
 * @param signature as users see it
 * @param nullable whether the static method returns an {@code Object}, and not a primitive
 */
public record Overload(
        String function,
        int number,
        String signature,
        boolean deterministic,
        DataType result,
        boolean nullable,
        List<Parameter> parameters)
        implements Serializable {
    /** One that takes nulls is an {@code Object} to the static method; another has the type that Spark's code uses. */
    public record Parameter(DataType type, boolean takesNull) implements Serializable {}
}
