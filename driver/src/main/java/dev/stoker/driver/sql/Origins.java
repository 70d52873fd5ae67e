package dev.stoker.driver.sql;

import dev.stoker.driver.rules.Catalyst;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.HigherOrderFunction;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StringType;
import scala.Option;
import scala.Product;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.collection.Seq;

/** Follows the values of inputs through one analysed plan. */
final class Origins {
    /** The expressions that give values of their first argument, or the elements of those. */
    private static final Set<String> PASSING = Set.of(("AggregateExpression WindowExpression Max Min MaxBy MinBy First"
                    + " Last AnyValue Lag Lead CollectList CollectSet Coalesce StringTrim GetArrayItem ElementAt"
                    + " ArrayMax ArrayMin ArrayFilter ArrayDistinct SortArray Flatten Explode PosExplode Inline")
            .split(" "));

    /** A column of an input, then the keys of the objects within it. An array stands for its elements. */
    record Place(String input, List<String> path) {
        Place member(String key) {
            return new Place(input, Stream.concat(path.stream(), Stream.of(key)).toList());
        }
    }

    private final Map<CatalogTable, String> inputs;
    private final boolean throughFunctions;
    /** By the id of a column, a lambda's variable or a shared expression. */
    private final Map<Object, List<Place>> known = new HashMap<>();

    private final Map<Long, LogicalPlan> commonTables = new HashMap<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    /**
     * @param inputs their names, by the descriptions of their views
     * @param throughFunctions whether to follow text that is computed from a value, and not only the value itself
     */
    Origins(Map<CatalogTable, String> inputs, boolean throughFunctions) {
        this.inputs = inputs;
        this.throughFunctions = throughFunctions;
    }

    /**
     * Shows the visitor every expression, from the inputs upwards. Only then does {@link #of} hold for that expression:
     * above a union, the columns of its first branch stand for those of all.
     */
    void walk(Object node, Consumer<Expression> visitor) {
        if (!(node instanceof TreeNode || node instanceof Seq || node instanceof Option || node instanceof Tuple2)
                || !seen.add(node)) {
            return;
        }
        String input = node instanceof View view ? inputs.get(view.desc()) : null;
        if (input != null) {
            output(node).forEach(each -> known.put(each.exprId(), List.of(new Place(input, List.of(each.name())))));
            return;
        }
        if (node instanceof LogicalPlan) {
            Catalyst.list(node, "children").forEach(child -> walk(child, visitor));
        } else if (node instanceof Expression expression && expression.resolved()) {
            bindVariables(expression);
            visitor.accept(expression);
        }
        Iterator<?> parts = node instanceof Seq<?> items ? items.iterator() : ((Product) node).productIterator();
        while (parts.hasNext()) {
            walk(parts.next(), visitor);
        }
        if (node instanceof LogicalPlan plan && plan.resolved()) {
            bindOutput(plan);
        } else if (throughFunctions && node instanceof Alias alias && alias.resolved()) {
            // The plan of a subquery in the alias has been walked only now.
            bindVariables(alias);
        }
    }

    List<Place> of(Expression value) {
        String kind = Catalyst.kind(value);
        if (value instanceof Attribute || value instanceof NamedLambdaVariable) {
            return known.getOrDefault(((NamedExpression) value).exprId(), List.of());
        } else if (kind.equals("CommonExpressionRef")) {
            return known.getOrDefault(value.productElement(0), List.of());
        } else if (value instanceof GetStructField get) {
            return members(
                    of(get.child()), get.childSchema().fields()[get.ordinal()].name());
        } else if (value instanceof GetArrayStructFields get) {
            return members(of(get.child()), get.field().name());
        }
        if (throughFunctions) {
            List<? extends Expression> sources =
                    value instanceof SubqueryExpression subquery ? output(subquery.plan()) : Catalyst.children(value);
            return mayContainText(value) ? collectPlaces(sources) : List.of();
        }
        return PASSING.contains(kind) || (value instanceof Cast && value.dataType() instanceof StringType)
                ? of(Catalyst.children(value).get(0))
                : List.of();
    }

    private static boolean mayContainText(Expression value) {
        if (!value.resolved() || value instanceof WindowSpecDefinition) {
            return false;
        }
        try {
            return value.dataType().existsRecursively(type -> type instanceof StringType);
        } catch (RuntimeException untyped) {
            // A node that only gives structure to its children, such as WithField, throws for its type.
            return true;
        }
    }

    private List<Place> collectPlaces(List<? extends Expression> values) {
        return values.stream().flatMap(value -> of(value).stream()).distinct().toList();
    }

    private void bindVariables(Expression node) {
        if (node instanceof Alias alias) {
            known.put(alias.exprId(), of(alias.child()));
        } else if (Catalyst.kind(node).equals("With")) {
            // Spark 4 names the value that BETWEEN compares twice.
            for (Product shared : Catalyst.<Product>list(node, "defs")) {
                known.put(shared.productElement(1), of((Expression) shared.productElement(0)));
            }
        } else if (node instanceof HigherOrderFunction) {
            Expression array = Catalyst.children(node).get(0);
            Catalyst.children(node).stream()
                    .filter(LambdaFunction.class::isInstance)
                    .flatMap(lambda -> Catalyst.<NamedLambdaVariable>list(lambda, "arguments").stream())
                    .filter(variable -> throughFunctions
                            || (array.dataType() instanceof ArrayType type
                                    && type.elementType().equals(variable.dataType())))
                    .forEach(variable -> known.put(variable.exprId(), of(array)));
        }
    }

    private void bindOutput(LogicalPlan plan) {
        if (plan instanceof Union) {
            bindByPosition(plan, Catalyst.list(plan, "children"));
        } else if (plan instanceof CTERelationDef table) {
            commonTables.put(table.id(), table);
        } else if (plan instanceof CTERelationRef use && commonTables.containsKey(use.cteId())) {
            bindByPosition(plan, List.of(commonTables.get(use.cteId())));
        } else if (throughFunctions) {
            // A generator or an UNPIVOT computes its columns from all its expressions.
            List<Attribute> columns = Catalyst.kind(plan).equals("Generate")
                    ? Catalyst.list(plan, "generatorOutput")
                    : Catalyst.kind(plan).equals("Expand") ? output(plan) : List.of();
            List<Place> places = columns.isEmpty() ? List.of() : collectPlaces(Catalyst.expressions(plan));
            columns.forEach(column -> known.putIfAbsent(column.exprId(), places));
        } else if (plan instanceof Generate generate) {
            List<Attribute> columns = Catalyst.list(plan, "generatorOutput");
            List<Place> elements = of((Expression) generate.generator());
            if (generate.generator() instanceof Inline inline) {
                String[] keys = inline.elementSchema().fieldNames();
                for (int index = 0; index < keys.length; index++) {
                    known.put(columns.get(index).exprId(), members(elements, keys[index]));
                }
            } else if (!elements.isEmpty()) {
                known.put(columns.get(columns.size() - 1).exprId(), elements);
            }
        }
    }

    private void bindByPosition(LogicalPlan plan, List<LogicalPlan> sources) {
        List<List<Attribute>> branches = sources.stream().map(Origins::output).toList();
        List<Attribute> columns = output(plan);
        for (int index = 0; index < columns.size(); index++) {
            List<Place> places = new ArrayList<>();
            for (List<Attribute> branch : branches) {
                places.addAll(of(branch.get(index)));
            }
            known.put(columns.get(index).exprId(), places.stream().distinct().toList());
        }
    }

    private static List<Place> members(List<Place> objects, String key) {
        return objects.stream().map(object -> object.member(key)).toList();
    }

    private static List<Attribute> output(Object plan) {
        return Catalyst.list(plan, "output");
    }
}
