package dev.stoker.driver.rules;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.api.python.PythonUtils;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.types.DataType;
import scala.Option;
import scala.collection.Seq;

/**
 * The calls that do not link alike in every Spark. A sequence in a signature is of another class in Scala 2.13, and later
 * Sparks add optional parameters to constructors.
 */
public final class Catalyst {
    private Catalyst() {}

    /** What an accessor that returns a sequence gives. */
    @SuppressWarnings("unchecked")
    public static <T> List<T> list(Object node, String accessor) {
        try {
            Seq<T> items = (Seq<T>) node.getClass().getMethod(accessor).invoke(node);
            List<T> list = new ArrayList<>();
            for (scala.collection.Iterator<T> each = items.iterator(); each.hasNext(); ) {
                list.add(each.next());
            }
            return list;
        } catch (ReflectiveOperationException unknown) {
            throw new LinkageError(node.getClass() + " has no " + accessor, unknown);
        }
    }

    /** Calls the longest constructor. Lists become sequences, and parameters beyond the arguments are {@code None}. */
    public static <T> T create(Class<T> type, Object... arguments) {
        Constructor<?> constructor = Collections.max(
                List.of(type.getConstructors()), Comparator.comparingInt(Constructor::getParameterCount));
        Object[] values = new Object[constructor.getParameterCount()];
        Arrays.setAll(values, index -> index < arguments.length ? toScala(arguments[index]) : Option.empty());
        try {
            return type.cast(constructor.newInstance(values));
        } catch (ReflectiveOperationException unknown) {
            throw new LinkageError("cannot call " + constructor, unknown);
        }
    }

    private static Object toScala(Object value) {
        return value instanceof List<?> items
                ? PythonUtils.toList(items.stream().map(Catalyst::toScala).toList())
                : value;
    }

    /** Some value of the type that is not null. The method's name is a keyword in Java. */
    static Expression anyValue(DataType type) {
        try {
            return (Expression)
                    Literal.class.getMethod("default", DataType.class).invoke(null, type);
        } catch (ReflectiveOperationException none) {
            throw new Declined();
        }
    }

    /** The name of one of Spark's own classes, which need not exist in every Spark; empty for any other class. */
    public static String kind(Object node) {
        Class<?> type = node.getClass();
        return type.getName().startsWith("org.apache.spark.sql.") ? type.getSimpleName() : "";
    }

    public static List<LogicalPlan> children(LogicalPlan plan) {
        return list(plan, "children");
    }

    public static List<Expression> children(Expression expression) {
        return list(expression, "children");
    }

    public static List<Attribute> output(LogicalPlan plan) {
        return list(plan, "output");
    }

    public static List<Expression> expressions(LogicalPlan plan) {
        return list(plan, "expressions");
    }

    static List<Expression> keys(LogicalPlan wide) {
        return list(wide, wide instanceof Window ? "partitionSpec" : "groupingExpressions");
    }

    /** The definitions of the columns of a projection or an aggregate. */
    static List<Expression> results(LogicalPlan plan) {
        return list(plan, plan instanceof Project ? "projectList" : "aggregateExpressions");
    }

    public static LogicalPlan mapChildren(LogicalPlan plan, UnaryOperator<LogicalPlan> change) {
        return plan.mapChildren(change::apply);
    }

    public static Expression mapChildren(Expression expression, UnaryOperator<Expression> change) {
        return expression.mapChildren(change::apply);
    }

    static ExprId newId() {
        return NamedExpression$.MODULE$.newExprId();
    }

    static Alias alias(Expression value, String name) {
        return create(Alias.class, value, name, newId(), List.of(), Option.empty(), List.of());
    }

    /** Gives a value the name and identity of a column. */
    static Alias alias(Expression value, Attribute column) {
        return create(
                Alias.class,
                value,
                column.name(),
                column.exprId(),
                list(column, "qualifier"),
                Option.apply(column.metadata()),
                List.of());
    }

    static LogicalPlan project(List<? extends Expression> columns, LogicalPlan child) {
        return create(Project.class, columns, child);
    }

    /** The child's columns, and these too. */
    static LogicalPlan extend(LogicalPlan child, List<? extends Expression> columns) {
        List<Expression> all = new ArrayList<>(output(child));
        all.addAll(columns);
        return columns.isEmpty() ? child : project(all, child);
    }

    static LogicalPlan filter(Expression condition, LogicalPlan child) {
        return condition.equals(Conditions.TRUE) ? child : new Filter(condition, child);
    }
}
