package dev.stoker.driver.functions;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Cast$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NullType;

/** Chooses the overload that a call's arguments fit best, and casts them to it. */
final class Overloads {
    private Overloads() {}

    static Overload choose(List<Overload> overloads, List<Expression> arguments) {
        List<Overload> best = new ArrayList<>();
        int least = Integer.MAX_VALUE;
        for (Overload overload : overloads) {
            int cost = cost(overload, arguments);
            if (cost < least) {
                best.clear();
                least = cost;
            }
            if (cost == least && cost < Integer.MAX_VALUE) {
                best.add(overload);
            }
        }
        // With a bare NULL, which those do not take, they all give the same.
        boolean isNull = false;
        for (int index = 0; index < arguments.size(); index++) {
            int place = index;
            isNull |= arguments.get(index).dataType() instanceof NullType
                    && best.stream()
                            .noneMatch(each -> each.parameters().get(place).takesNull());
        }
        if (best.size() == 1 || (isNull && !best.isEmpty())) {
            return best.get(0);
        }
        List<String> types =
                arguments.stream().map(each -> each.dataType().catalogString()).toList();
        throw new IllegalArgumentException("function `" + overloads.get(0).function() + "` has "
                + (best.isEmpty() ? "no method" : "several methods") + " for (" + String.join(", ", types)
                + "); cast the arguments to one of: "
                + String.join(
                        "; ",
                        (best.isEmpty() ? overloads : best)
                                .stream().map(Overload::signature).toList()));
    }

    private static int cost(Overload overload, List<Expression> arguments) {
        if (overload.parameters().size() != arguments.size()) {
            return Integer.MAX_VALUE;
        }
        int cost = 0;
        for (int index = 0; index < arguments.size(); index++) {
            Fit fit = Fit.of(
                    arguments.get(index).dataType(),
                    overload.parameters().get(index).type());
            if (fit == null) {
                return Integer.MAX_VALUE;
            }
            cost += fit.cost();
        }
        return cost;
    }

    /** The casts are ANSI's whatever the session's mode, so a value that does not fit fails and is never wrapped. */
    static List<Expression> cast(Overload overload, List<Expression> arguments) {
        List<Expression> cast = new ArrayList<>();
        for (Expression argument : arguments) {
            DataType from = argument.dataType();
            DataType to = overload.parameters().get(cast.size()).type();
            Fit fit = Fit.of(from, to);
            boolean stays = fit == null
                    || fit.type().catalogString().equals(from.catalogString())
                    || (from instanceof DecimalType && to instanceof DecimalType);
            cast.add(fit == null || stays ? argument : Cast$.MODULE$.apply(argument, fit.type(), true));
        }
        return cast;
    }
}
