package dev.stoker.trial;

import dev.stoker.plan.Plan;
import dev.stoker.project.Function;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.sql.SqlScript;
import dev.stoker.protocol.trial.JdbcOptions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what makes a SQL pipeline a program: a write of its own, user code, or a statement for a database. */
final class SqlSideEffects {
    private static final Pattern STRINGS = Pattern.compile(
            "(?<![\\w`])[rR](?:'[^']*+'|\"[^\"]*+\")|'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|(`[^`]*+`)",
            Pattern.DOTALL);
    private static final Pattern HARMLESS = Pattern.compile(
            "(?is)(\\(|(SELECT|WITH|FROM|VALUES|TABLE|SET|RESET|USE|DECLARE|CACHE|UNCACHE|DESC|DESCRIBE|SHOW|EXPLAIN"
                    + "|CREATE\\s+(OR\\s+REPLACE\\s+)?(GLOBAL\\s+)?TEMP(ORARY)?\\s+VIEW|DROP\\s+VIEW)\\b).*");

    /** A write after WITH or FROM, and the ways in which a query can call other code. */
    private static final Pattern HIDDEN = Pattern.compile(
            "(?i)\\b(INSERT\\s+(INTO|OVERWRITE)|MERGE\\s+(WITH\\s+SCHEMA\\s+EVOLUTION\\s+)?INTO"
                    + "|DELETE\\s+FROM|UPDATE\\s+\\S+(\\s*\\.\\s*\\w+)*\\s+(AS\\s+)?(\\w+\\s+)?SET|USING(?=\\s*'')|(try_)?reflect(?=\\s*\\()|java_method(?=\\s*\\())\\b");

    private static final Pattern CALL = Pattern.compile("([\\p{L}\\p{N}_]++)\\s*+\\(");
    private static final Pattern VIEW_FORMAT = Pattern.compile("(?i)\\bUSING\\s++([\\w.]++)");
    private static final Pattern SET_CATALOG = Pattern.compile("(?i)SET\\s+spark\\.?sql\\.?catalog");

    /** The formats that only read. The options of any other may hold a statement, as those of JDBC do. */
    private static final Pattern READ_ONLY_FORMAT = Pattern.compile(
            "(?i)parquet|orc|avro|csv|tsv|json|jsonl|ndjson|xml|te?xt|binaryfile|image|libsvm|delta|iceberg|hudi|paimon|kafka|[\\w.]*excel");

    /** The settings whose values name classes that Spark calls. */
    private static final Pattern CLASS_SETTING = Pattern.compile(
            "spark\\.(plugins|extraListeners|sql\\.(extensions|queryExecutionListeners|catalog\\.[^.]+))");

    /** Spark's own classes but for its JDBC catalog, and those of the table formats and their catalogs. */
    private static final Pattern ENGINE_CLASS = Pattern.compile(
            "(?!.*JDBCTableCatalog)(org\\.apache\\.(spark|iceberg|hudi|paimon|comet)|io\\.(delta|unitycatalog)|org\\.projectnessie)\\..*|");

    private SqlSideEffects() {}

    /** Describes the first possible side effect, or returns null. {@code functions} are all that the script can call. */
    static @Nullable String find(Plan plan, Program.Sql sql, List<Function> functions) {
        Set<String> functionNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        functions.forEach(function -> functionNames.add(function.name()));
        if (!functions.isEmpty()) {
            // Its argument can compute the name of any function.
            functionNames.add("identifier");
        }
        for (SqlScript.Statement statement :
                SqlScript.parse(sql.file(), sql.text(), sql.params()).statements()) {
            String effect = findInStatement(statement.text(), functionNames);
            if (effect != null) {
                return statement.location() + " " + effect;
            }
        }
        for (Data input : plan.inputs()) {
            String effect = findInInput(input);
            if (effect != null) {
                return "input `" + input.name() + "` " + effect;
            }
        }
        // The site's own listeners and extensions watch every application, a trial too.
        for (Map.Entry<String, Text> entry : plan.withoutSiteDefaults().conf().entrySet()) {
            if (CLASS_SETTING.matcher(entry.getKey()).matches()
                    && !Stream.of(entry.getValue().value().split(","))
                            .map(String::strip)
                            .allMatch(ENGINE_CLASS.asMatchPredicate())) {
                return "`" + entry.getKey() + "` loads a class that may have side effects";
            }
        }
        return null;
    }

    private static @Nullable String findInStatement(String text, Set<String> functionNames) {
        String code = STRINGS.matcher(text)
                .replaceAll(found ->
                        found.group(1) == null ? "''" : " " + found.group(1).replaceAll("[^\\p{L}\\p{N}_]", "") + " ");
        Matcher hidden = HIDDEN.matcher(code);
        String keywords = hidden.find()
                ? hidden.group()
                : HARMLESS.matcher(code).matches() ? null : code.replaceFirst("(?s)^(\\w+(\\s+\\w+)?).*", "$1");
        if (keywords != null) {
            return "is more than a query or a temporary view ("
                    + keywords.replaceAll("\\s+", " ").toUpperCase(Locale.ROOT) + ")";
        }
        for (Matcher call = CALL.matcher(code); call.find(); ) {
            if (functionNames.contains(call.group(1))) {
                return "calls `" + call.group(1) + "`, which runs a method of [functions]";
            }
        }
        for (Matcher format = VIEW_FORMAT.matcher(code); format.find(); ) {
            if (!READ_ONLY_FORMAT.matcher(format.group(1)).matches()) {
                return "reads through `" + format.group(1) + "`, which may send a statement to a database";
            }
        }
        return SET_CATALOG.matcher(code).lookingAt() ? "sets up a catalog, which may run any class" : null;
    }

    private static @Nullable String findInInput(Data input) {
        String format = input.format();
        if (format == null || READ_ONLY_FORMAT.matcher(format).matches()) {
            return null;
        } else if (!format.equals("jdbc")) {
            return "is read through `" + format + "`, which may send a statement to a database";
        }
        String option = JdbcOptions.findStatementOption(input.options());
        if (option == null
                && input.kind() == Data.Kind.TABLE
                && JdbcOptions.findStatementOption(Map.of("dbtable", input.address())) != null) {
            option = "table";
        }
        return option == null ? null : "may send a statement to its database in `" + option + "`";
    }
}
