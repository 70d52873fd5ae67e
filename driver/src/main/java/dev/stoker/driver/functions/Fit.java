package dev.stoker.driver.functions;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * How an argument becomes a parameter.
 *
 * @param cost 0 for the same type, and higher the less a user would expect the cast
 * @param type what to cast it to: the parameter's, with the fields of structs in the argument's order
 */
record Fit(int cost, DataType type) {
    private static final List<DataType> WHOLE =
            List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);
    private static final List<DataType> TIMES =
            List.of(DataTypes.DateType, DataTypes.TimestampNTZType, DataTypes.TimestampType);
    private static final int NEVER = -1;

    /** Null if it cannot, as a fraction cannot become a whole number. */
    static @Nullable Fit of(DataType from, DataType to) {
        if (from instanceof NullType) {
            return new Fit(0, to);
        } else if (from instanceof ArrayType given && to instanceof ArrayType wanted) {
            Fit element = of(given.elementType(), wanted.elementType());
            return element == null ? null : new Fit(element.cost, DataTypes.createArrayType(element.type));
        } else if (from instanceof MapType given && to instanceof MapType wanted) {
            Fit key = of(given.keyType(), wanted.keyType());
            Fit value = of(given.valueType(), wanted.valueType());
            return key == null || value == null
                    ? null
                    : new Fit(key.cost + value.cost, DataTypes.createMapType(key.type, value.type));
        } else if (from instanceof StructType given && to instanceof StructType wanted) {
            return ofStruct(given, wanted);
        }
        int cost = Values.isNested(from) || Values.isNested(to) ? NEVER : cost(from, to);
        return cost == NEVER ? null : new Fit(cost, to);
    }

    /** Fields go by name. Only if no name is in its wrong place do those of other names go by their order. */
    private static @Nullable Fit ofStruct(StructType from, StructType to) {
        boolean byName = Arrays.stream(to.fields()).allMatch(field -> Values.indexOf(from, field.name()) >= 0);
        if (!byName && from.length() != to.length()) {
            return null;
        }
        int cost = byName ? 0 : 5;
        StructType type = new StructType();
        for (StructField field : from.fields()) {
            int named = Values.indexOf(to, field.name());
            if (!byName && named >= 0 && named != type.length()) {
                return null;
            } else if (byName && named < 0) {
                type = type.add(field);
                continue;
            }
            StructField wanted = to.fields()[byName ? named : type.length()];
            Fit fit = of(field.dataType(), wanted.dataType());
            if (fit == null) {
                return null;
            }
            cost += fit.cost;
            type = type.add(wanted.name(), fit.type);
        }
        return new Fit(cost, type);
    }

    private static int cost(DataType from, DataType to) {
        if (from instanceof DecimalType given && to instanceof DecimalType wanted) {
            return wanted.scale() > 0 ? 0 : given.scale() > 0 ? NEVER : 1;
        } else if (from.getClass() == to.getClass()) {
            return 0;
        } else if (to instanceof StringType) {
            return 100;
        } else if (from instanceof StringType) {
            return to.equals(DataTypes.DoubleType) ? 200 : 210;
        } else if (TIMES.contains(from) && TIMES.contains(to)) {
            return to.equals(DataTypes.DateType) ? 60 : 20 - TIMES.indexOf(to);
        }
        return numberCost(from, to);
    }

    private static int numberCost(DataType from, DataType to) {
        boolean whole = WHOLE.contains(from) || (from instanceof DecimalType decimal && decimal.scale() == 0);
        boolean floating = from.equals(DataTypes.FloatType) || from.equals(DataTypes.DoubleType);
        if (!whole && !floating && !(from instanceof DecimalType)) {
            return NEVER;
        } else if (WHOLE.contains(to)) {
            int steps = WHOLE.indexOf(to) - (WHOLE.contains(from) ? WHOLE.indexOf(from) : WHOLE.size());
            return !whole ? NEVER : steps > 0 ? steps : 50 - steps;
        } else if (to instanceof DecimalType decimal) {
            return whole ? (decimal.scale() > 0 ? 6 : 5) : decimal.scale() > 0 ? 40 : NEVER;
        }
        return to.equals(DataTypes.DoubleType) ? 8 : to.equals(DataTypes.FloatType) ? 45 : NEVER;
    }
}
