package dev.stoker.project;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import dev.stoker.report.Spelling;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tomlj.MutableTomlTable;
import org.tomlj.TomlArray;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/**
 * A table of the manifest, read key by key. A wrong value is noted and reading goes on, so that one pass finds every
 * mistake. The keys that were asked for are the known ones.
 */
final class Section {
    private final TomlTable table;
    private final String path;
    private final Location location;
    private final List<Diagnostic> problems;
    private final Set<String> known = new LinkedHashSet<>();

    Section(TomlTable table, String path, Location location, List<Diagnostic> problems) {
        this.table = table;
        this.path = path;
        this.location = location;
        this.problems = problems;
    }

    Location location() {
        return location;
    }

    Location locationOf(String key) {
        return at(table.inputPositionOf(List.of(key)));
    }

    Set<String> keys() {
        return table.keySet();
    }

    boolean isTable(String key) {
        return value(key) instanceof TomlTable;
    }

    boolean has(String key) {
        return value(key) != null;
    }

    @Nullable
    Text text(String key) {
        Object value = value(key);
        if (value instanceof String text) {
            return new Text(text, locationOf(key));
        }
        if (value != null) {
            String scalar = scalar(value);
            wrongType(key, "text in quotes", key + " = \"" + (scalar == null ? "..." : scalar) + "\"");
        }
        return null;
    }

    @Nullable
    String string(String key) {
        Text text = text(key);
        return text == null ? null : text.value();
    }

    /** The value of a key that must be there, or null after noting what is wrong. */
    @Nullable
    Text required(String key, String example) {
        if (!has(key)) {
            problems.add(Diagnostic.of(ProjectError.MISSING_KEY, "`" + path + "` has no `" + key + "`")
                    .at(location)
                    .hint("add a line such as " + key + " = \"" + example + "\""));
        }
        return text(key);
    }

    /** A whole number that is not negative, in digits. */
    @Nullable
    Text count(String key) {
        Object value = value(key);
        if (value instanceof Long number && number >= 0) {
            return new Text(number.toString(), locationOf(key));
        }
        if (value != null) {
            wrongType(key, "a whole number, without quotes", key + " = 2");
        }
        return null;
    }

    boolean flag(String key, boolean otherwise) {
        Object value = value(key);
        if (value instanceof Boolean flag) {
            return flag;
        }
        if (value != null) {
            wrongType(key, "true or false, without quotes", key + " = true");
        }
        return otherwise;
    }

    List<Text> list(String key) {
        Object value = value(key);
        List<Text> items = new ArrayList<>();
        if (value instanceof TomlArray array) {
            for (int index = 0; index < array.size(); index++) {
                String item = scalar(array.get(index));
                if (item == null) {
                    wrongType(key, "a list of texts", key + " = [\"a\", \"b\"]");
                } else {
                    items.add(new Text(item, at(array.inputPositionOf(index))));
                }
            }
        } else if (value != null) {
            String scalar = scalar(value);
            wrongType(key, "a list", key + " = [\"" + (scalar == null ? "..." : scalar) + "\"]");
        }
        return List.copyOf(items);
    }

    List<String> strings(String key) {
        return list(key).stream().map(Text::value).toList();
    }

    /** A table inside this one, which is empty when the key is absent. */
    Section section(String key) {
        Object value = value(key);
        if (value != null && !(value instanceof TomlTable)) {
            wrongType(key, "a table", key + " = { ... }");
        }
        TomlTable inner = value instanceof TomlTable found ? found : MutableTomlTable.create();
        return new Section(inner, nameOf(key), locationOf(key), problems);
    }

    /** The tables inside this one, under names that the user chose. {@code example} shows one's contents. */
    Map<String, Section> sections(String example) {
        Map<String, Section> sections = new LinkedHashMap<>();
        for (String key : table.keySet()) {
            Object value = value(key);
            if (value instanceof TomlTable) {
                sections.put(key, section(key));
            } else {
                String shown = value instanceof String text ? example.replace("...", text) : example;
                wrongType(key, "a table", key + " = { " + shown + " }");
            }
        }
        return sections;
    }

    /** Free keys with plain values. A dotted key means the same with or without quotes. */
    Map<String, Text> values() {
        Map<String, Text> values = new LinkedHashMap<>();
        collectValues("", values);
        return values;
    }

    private void collectValues(String prefix, Map<String, Text> values) {
        for (String key : table.keySet()) {
            Object value = value(key);
            String scalar = scalar(value);
            if (value instanceof TomlTable) {
                section(key).collectValues(prefix + key + ".", values);
            } else if (scalar == null) {
                wrongType(key, "one value", key + " = \"a,b\"");
            } else if (values.put(prefix + key, new Text(scalar, locationOf(key))) != null) {
                invalid(locationOf(key), "`" + prefix + key + "` is set twice", "keep one of the two lines");
            }
        }
    }

    void invalid(Location place, String message, String hint) {
        problems.add(
                Diagnostic.of(ProjectError.INVALID_VALUE, message).at(place).hint(hint));
    }

    /** Call last: notes every key that nothing has asked for. */
    void rejectOtherKeys() {
        for (String key : table.keySet()) {
            if (!known.contains(key)) {
                String where = path.isEmpty() ? "" : " in `" + path + "`";
                problems.add(Diagnostic.of(ProjectError.UNKNOWN_KEY, "unknown key `" + key + "`" + where)
                        .at(locationOf(key))
                        .hint(Spelling.hint(key, known, "known keys")));
            }
        }
    }

    private @Nullable Object value(String key) {
        known.add(key);
        return table.get(List.of(key));
    }

    private void wrongType(String key, String wanted, String example) {
        invalid(locationOf(key), "`" + nameOf(key) + "` must be " + wanted, "write " + example);
    }

    private String nameOf(String key) {
        return path.isEmpty() ? key : path + "." + key;
    }

    private Location at(@Nullable TomlPosition position) {
        return position == null ? location : new Location(Project.MANIFEST, position.line());
    }

    private static @Nullable String scalar(@Nullable Object value) {
        if (value instanceof Double number && Double.isFinite(number)) {
            return BigDecimal.valueOf(number).toPlainString();
        } else if (value instanceof OffsetDateTime time) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
        } else if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        boolean plain = value instanceof String
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof LocalDate;
        return plain ? String.valueOf(value) : null;
    }
}
