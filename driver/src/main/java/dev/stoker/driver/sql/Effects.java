package dev.stoker.driver.sql;

import dev.stoker.driver.sql.storage.Names;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.sql.SqlScript;
import dev.stoker.protocol.sql.SqlScript.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which views a script defines and which tables it fills, as far as the first words of its statements tell. */
final class Effects {
    private static final String NAME = "((?:`[^`]*+`|[\\p{L}\\p{N}_.])++)";
    private static final Pattern QUOTED =
            Pattern.compile("'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"", Pattern.DOTALL);
    private static final Pattern VIEW = Pattern.compile(
            "^(?:CREATE\\s+(?:OR\\s+REPLACE\\s+)?(?:TEMP(?:ORARY)?\\s+)?VIEW\\s+(?:IF\\s+NOT\\s+EXISTS\\s+)?|CACHE\\s+(?:LAZY\\s+)?TABLE\\s+(?=.*\\bSELECT\\b))"
                    + NAME,
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    private static final Pattern FILL = Pattern.compile(
            "(?:\\bINSERT\\s+(?:INTO|OVERWRITE)\\s+(?:TABLE\\s+)?|\\bMERGE\\s+(?:WITH\\s+SCHEMA\\s+EVOLUTION\\s+)?INTO\\s+|^UPDATE\\s+"
                    + "|^(?:CREATE\\s+(?:OR\\s+REPLACE\\s+)?|REPLACE\\s+)TABLE\\s+(?=.*\\bSELECT\\b))" + NAME,
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    /** Before a final query these only prepare its table. In a script without one, they are the work. */
    private static final Pattern PREPARE = Pattern.compile(
            "^(?:DELETE\\s+FROM\\s+|(?:CREATE\\s+(?:OR\\s+REPLACE\\s+)?(?:EXTERNAL\\s+)?|TRUNCATE\\s+|ALTER\\s+)TABLE\\s+(?:IF\\s+NOT\\s+EXISTS\\s+)?)"
                    + NAME,
            Pattern.CASE_INSENSITIVE);

    private static final Pattern QUERY = Pattern.compile("(?is)(\\(|(SELECT|WITH|FROM|VALUES|TABLE)\\b).*");

    private final Map<String, Statement> views = new HashMap<>();
    private final List<List<String>> filled = new ArrayList<>();

    private final boolean changesDatabase;

    Effects(SqlScript script) {
        changesDatabase = script.statements().stream()
                .anyMatch(statement -> statement.text().matches("(?is)USE\\s.*"));
        boolean endsInQuery = QUERY.matcher(
                        script.statements().get(script.statements().size() - 1).text())
                .matches();
        for (Statement statement : script.statements()) {
            String code = QUOTED.matcher(statement.text()).replaceAll("''");
            VIEW.matcher(code).results().forEach(view -> views.put(key(Names.parts(view.group(1))), statement));
            FILL.matcher(code).results().forEach(target -> filled.add(Names.parts(target.group(1))));
            if (!endsInQuery) {
                PREPARE.matcher(code).results().forEach(target -> filled.add(Names.parts(target.group(1))));
            }
        }
    }

    /** The statement that last defines this view. */
    @Nullable
    Statement definition(String view) {
        return views.get(key(List.of(view)));
    }

    /** Whether the script itself puts rows into this table, by its name, its path or the name of an input. */
    boolean fills(Data output, List<Data> inputs) {
        for (List<String> target : filled) {
            String name = key(target);
            if (output.kind() == Data.Kind.TABLE ? isTable(name, output.address()) : isPath(target, output.address())) {
                return true;
            }
            if (inputs.stream()
                    .anyMatch(input -> input.address().equals(output.address())
                            && input.name().equalsIgnoreCase(name))) {
                return true;
            }
        }
        return false;
    }

    private boolean isTable(String target, String address) {
        String defaults = "^(spark_catalog\\.)?(default\\.)?";
        String table = key(Names.parts(address));
        return target.replaceFirst(defaults, "").equals(table.replaceFirst(defaults, ""))
                || (changesDatabase && table.endsWith("." + target));
    }

    /** As in {@code delta.`/lake/orders`}. */
    private static boolean isPath(List<String> target, String address) {
        String path = address.replaceFirst("^\\./", "").replaceFirst("/+$", "");
        return target.size() == 2
                && target.get(1).contains("/")
                && ("/" + target.get(1).replaceFirst("/+$", "")).endsWith("/" + path);
    }

    private static String key(List<String> parts) {
        return String.join(".", parts).toLowerCase(Locale.ROOT);
    }
}
