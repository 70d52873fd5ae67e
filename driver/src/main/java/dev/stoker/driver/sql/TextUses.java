package dev.stoker.driver.sql;

import dev.stoker.driver.rules.Catalyst;
import dev.stoker.driver.sql.Origins.Place;
import dev.stoker.driver.sql.input.TextColumn;
import dev.stoker.driver.sql.input.TextColumn.Example;
import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.jspecify.annotations.Nullable;

/**
 * Watches how queries use the text of CSV and JSON whose type nobody has declared. Spark 3 casts it unasked, as in
 * {@code sum(amount)}, and silently makes null of {@code 1,234.50} or {@code N/A}. What the survey of the files shows is
 * refused before the statement runs; {@link ConversionGuards} checks the rest while it does.
 */
final class TextUses {
    private record Text(Place place, TextColumn values) {
        String name() {
            return "`" + String.join(".", place.path()) + "` of `" + place.input() + "`";
        }

        String declaration(String type) {
            List<String> names = place.path().stream()
                    .map(name -> name.matches("\\w+") ? name : Names.quoted(name))
                    .toList();
            return names.size() == 1
                    ? "declare it, as in schema = \"" + names.get(0) + " " + type + "\""
                    : "declare `" + names.get(0) + "` in `schema`, with " + names.get(names.size() - 1) + ": " + type
                            + " in its STRUCT";
        }

        String conversion(DataType type) {
            return type instanceof DatetimeType
                    ? declaration("DATE") + ", with the option `dateFormat` for another spelling"
                    : declaration("DECIMAL(18, 2)") + ", with the option `locale` for another spelling";
        }
    }

    private final Map<CatalogTable, String> inputs = new HashMap<>();
    private final Map<Place, Text> texts = new HashMap<>();

    /** @param view the description of the input's view */
    void watch(String input, CatalogTable view, Map<List<String>, TextColumn> columns) {
        inputs.put(view, input);
        columns.forEach((path, values) -> texts.put(new Place(input, path), new Text(new Place(input, path), values)));
        if (!isIdle()) {
            ConversionGuards.enable(SparkSession.active(), inputs, texts.keySet());
        }
    }

    boolean isIdle() {
        return texts.isEmpty();
    }

    /** Refuses a statement that would spoil a value or order values wrongly. */
    void check(LogicalPlan plan, Location location) {
        if (!isIdle()) {
            Origins origins = new Origins(inputs, false);
            origins.walk(plan, new Check(origins, location)::judge);
        }
    }

    /** Whether the query asks for a conversion that reads Spark's spelling alone, and makes null of any other. */
    private static boolean convertsPlainly(Expression node) {
        List<Expression> arguments = Catalyst.children(node);
        return switch (Catalyst.kind(node)) {
            case "Cast" -> node.getTagValue(Cast.USER_SPECIFIED_CAST()).isDefined() && !((Cast) node).ansiEnabled();
            case "ParseToDate", "ParseToTimestamp" ->
                !SQLConf.get().ansiEnabled()
                        && !node.prettyName().startsWith("try_")
                        && (arguments.size() == 1
                                || (arguments.get(1) instanceof Literal format
                                        && String.valueOf(format.value()).equals("yyyy-MM-dd")));
            default -> false;
        };
    }

    private static Stream<Expression> conversionsIn(Expression node) {
        return Stream.concat(
                Stream.of(node).filter(TextUses::convertsPlainly),
                Catalyst.children(node).stream().flatMap(TextUses::conversionsIn));
    }

    /** The uses in one statement. */
    private final class Check {
        private final Origins origins;
        private final Location location;
        /** Conversions in a choice that reads their text in another way too, and so may never see other spellings. */
        private final Set<Expression> alternatives = new HashSet<>();

        Check(Origins origins, Location location) {
            this.origins = origins;
            this.location = location;
        }

        void judge(Expression node) {
            List<Expression> arguments = Catalyst.children(node);
            if (convertsPlainly(node)) {
                castAsAsked(node);
            }
            switch (Catalyst.kind(node)) {
                case "Cast" -> {
                    if (node.getTagValue(Cast.USER_SPECIFIED_CAST()).isEmpty()) {
                        castUnasked(arguments.get(0), node.dataType());
                    }
                }
                case "Coalesce", "Nvl", "CaseWhen", "If" -> chosen(node);
                case "SortOrder", "Max", "Min", "ArrayMax", "ArrayMin", "SortArray" -> ordered(arguments.get(0));
                case "MaxBy", "MinBy" -> ordered(arguments.get(1));
                case "EqualTo", "EqualNullSafe", "In" -> compared(arguments);
                case "LessThan", "LessThanOrEqual", "GreaterThan", "GreaterThanOrEqual", "Greatest", "Least" -> {
                    compared(arguments);
                    arguments.forEach(this::ordered);
                }
                default -> {}
            }
        }

        private void castUnasked(Expression value, DataType type) {
            for (Text text : textsIn(value)) {
                refuse(
                        text.values.notOf(type),
                        text.name() + " is used as " + type.sql() + ", but it is text and holds ",
                        text.conversion(type)
                                + " or, in CSV, `nullValue` for a missing one; or convert it with try_cast");
            }
        }

        private void castAsAsked(Expression conversion) {
            DataType type = conversion.dataType();
            for (Text text : convertedBy(conversion)) {
                if (!alternatives.contains(conversion.canonicalized())) {
                    refuse(
                            text.values.spelledOtherwise(type),
                            text.name() + " is converted to " + type.sql() + ", which would make null of ",
                            text.conversion(type) + "; or use try_cast, if null is meant");
                }
            }
        }

        private void chosen(Expression choice) {
            if (CheckedConversion.isChecked(choice)) {
                return;
            }
            List<Text> others = readOtherwise(choice).toList();
            conversionsIn(choice)
                    .filter(conversion -> others.containsAll(convertedBy(conversion)))
                    .forEach(conversion -> alternatives.add(conversion.canonicalized()));
        }

        private Stream<Text> readOtherwise(Expression node) {
            return convertsPlainly(node)
                            || (CheckedConversion.isChecked(node)
                                    && convertsPlainly(Catalyst.children(node).get(0)))
                    ? Stream.empty()
                    : Stream.concat(
                            textsIn(node).stream(),
                            Catalyst.children(node).stream().flatMap(this::readOtherwise));
        }

        private List<Text> convertedBy(Expression conversion) {
            return textsIn(Catalyst.children(conversion).get(0));
        }

        /** As text, 13/01/2027 is not the day 2027-01-13. */
        private void compared(List<Expression> values) {
            if (values.stream().anyMatch(this::isPlainDay)) {
                values.forEach(value -> textsIn(value).forEach(text -> refuseDays(text, false)));
            }
        }

        private boolean isPlainDay(Expression value) {
            return value instanceof Literal literal
                    ? String.valueOf(literal.value()).matches("\\d{4}-\\d\\d-\\d\\d.*")
                    : textsIn(value).stream().anyMatch(text -> text.values.holdsPlainDays());
        }

        private void ordered(Expression value) {
            for (Text text : textsIn(value)) {
                refuseDays(text, true);
                refuse(
                        text.values.findUnsortedNumber(),
                        text.name() + " is ordered as text, but holds numbers such as ",
                        text.declaration("DECIMAL(18, 2)") + ", with the option `locale` for another spelling;"
                                + " or as STRING, if it is text, where 10 comes before 9");
            }
        }

        private void refuseDays(Text text, boolean unsorted) {
            refuse(
                    text.values.spelledDate(unsorted),
                    text.name() + " is compared as text, but holds days such as ",
                    text.declaration("DATE")
                            + " with options = { dateFormat = \"dd/MM/yyyy\" }; or as STRING, if it is text");
        }

        private void refuse(@Nullable Example example, String fact, String hint) {
            if (example != null) {
                throw Diagnostic.of(DataError.AMBIGUOUS_INPUT, "column " + fact + Names.excerpt(example.value()))
                        .at(example.location())
                        .note("used by the statement at " + location)
                        .hint(hint)
                        .exception();
            }
        }

        private List<Text> textsIn(Expression value) {
            return origins.of(value).stream()
                    .map(texts::get)
                    .filter(Objects::nonNull)
                    .toList();
        }
    }
}
