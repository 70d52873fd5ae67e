package dev.stoker.protocol.placeholder;

import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in the placeholders of one run. Braces that do not hold a dotted name, as in JSON or a glob, are left alone;
 * doubled ones stand for themselves.
 */
public final class Placeholders {
    private static final int MOST_CHARACTERS = 1 << 20;
    private static final int MOST_DEPTH = 100;
    private static final String NAME = "[A-Za-z]+\\.[^\\s{},\"']+";
    private static final String ESCAPABLE = "\\{(?:[a-z]+\\.[^{}]*|" + NAME + ")}";
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(" + ESCAPABLE + ")}"
            + "|\\{run\\.time([^{}]*)}"
            + "|(?<!\\$)\\{(" + NAME + ")}"
            + "|\\{((?:params|inputs|outputs|secrets)\\.[^{}]+)}");

    private final LogicalTime time;
    private final Map<String, Text> params;
    private final Map<String, String> values = new LinkedHashMap<>();
    private final Map<String, String> secrets = new LinkedHashMap<>();
    private final Map<String, String> filledParams = new HashMap<>();
    private final Set<String> filling = new LinkedHashSet<>();
    private final Set<String> used = new LinkedHashSet<>();

    /** {@code params} may themselves hold the run time and one another. */
    public Placeholders(LogicalTime time, Map<String, Text> params) {
        this.time = time;
        this.params = params;
    }

    /** The text that {@link #fill} turns into this one. */
    public static String literal(String filled) {
        return filled.replaceAll(ESCAPABLE, "{$0}");
    }

    /** Gives a placeholder such as {@code inputs.orders} its value from now on. */
    public void define(String name, String value) {
        values.put(name, value);
    }

    /** Gives <code>{secrets.name}</code> its value, which only {@link #fillWithSecrets} and options expand. */
    public void defineSecret(String name, String value) {
        secrets.put("secrets." + name, value);
    }

    /** Every parameter's final value. */
    public Map<String, String> params() {
        Map<String, String> all = new LinkedHashMap<>();
        params.forEach((name, text) -> all.put(name, param(name, text)));
        return all;
    }

    /** Whether any text so far has held {@code {params.name}}. */
    public boolean hasUsed(String param) {
        return used.contains(param);
    }

    public String fill(Text text) {
        return fill(text, Map.of());
    }

    /** For text that is never displayed, stored or put on a command line. */
    public String fillWithSecrets(Text text) {
        return fill(text, secrets);
    }

    /** Expands the address and the options of each input or output. Only the options may hold secrets. */
    public List<Data> fillData(List<Data> declared) {
        List<Data> filled = new ArrayList<>();
        for (Data data : declared) {
            String address = fill(new Text(data.address(), data.location()));
            filled.add(data.expand(value -> fillWithSecrets(new Text(value, data.location())))
                    .at(address));
        }
        return filled;
    }

    /** Returns the <code>{run.time}</code> placeholders in {@code texts} and in the parameters that they refer to. */
    public List<Text> findTimePlaceholders(List<Text> texts) {
        Map<String, Text> found = new LinkedHashMap<>();
        Set<String> visitedParams = new LinkedHashSet<>();
        List<Text> queue = new ArrayList<>(texts);
        for (int index = 0; index < queue.size(); index++) {
            Text text = queue.get(index);
            for (Matcher match = PLACEHOLDER.matcher(text.value()); match.find(); ) {
                String name = match.group(3) != null ? match.group(3) : match.group(4);
                if (match.group(2) != null) {
                    found.putIfAbsent(match.group(), new Text(match.group(), text.location()));
                } else if (name != null && name.startsWith("params.") && visitedParams.add(name)) {
                    Text param = params.get(name.substring("params.".length()));
                    queue.addAll(param == null ? List.of() : List.of(param));
                }
            }
        }
        return List.copyOf(found.values());
    }

    private String fill(Text text, Map<String, String> visibleSecrets) {
        if (text.value().indexOf('{') < 0) {
            return text.value();
        }
        StringBuilder filled = new StringBuilder();
        Matcher match = PLACEHOLDER.matcher(text.value());
        while (match.find()) {
            match.appendReplacement(filled, Matcher.quoteReplacement(valueOf(match, text.location(), visibleSecrets)));
            if (filled.length() > MOST_CHARACTERS) {
                throw cycle("this value grows past a million characters", text.location());
            }
        }
        return match.appendTail(filled).toString();
    }

    private String valueOf(Matcher match, Location location, Map<String, String> visibleSecrets) {
        if (match.group(1) != null) {
            return match.group(1);
        } else if (match.group(2) != null) {
            return RunTime.format(time, match.group(2), location);
        }
        String name = match.group(3) != null ? match.group(3) : match.group(4);
        String param = name.startsWith("params.") ? name.substring("params.".length()) : "";
        Text text = params.get(param);
        if (text != null) {
            used.add(param);
            return param(param, text);
        }
        String value = values.getOrDefault(name, visibleSecrets.get(name));
        if (value == null) {
            throw unknown(name, param, location);
        }
        return value;
    }

    private String param(String name, Text text) {
        String value = filledParams.get(name);
        if (value == null) {
            if (!filling.add(name) || filling.size() > MOST_DEPTH) {
                throw cycle(
                        "parameters refer to one another: " + String.join(" -> ", filling) + " -> " + name,
                        text.location());
            }
            value = fill(text);
            filling.remove(name);
            filledParams.put(name, value);
        }
        return value;
    }

    private RuntimeException unknown(String name, String param, Location location) {
        Set<String> known = new LinkedHashSet<>();
        params.keySet().forEach(other -> known.add("params." + other));
        known.addAll(values.keySet());
        known.add("run.time");
        String hint;
        if (!param.isEmpty()) {
            hint = "set `" + param + "` under [params], or pass --param " + param + "=VALUE";
        } else if (name.startsWith("secrets.")) {
            hint = "a secret can stand in `conf`, `env` and `options`, once the pipeline's `secrets` lists its name";
        } else {
            hint = "use one of those; for the text itself write {{" + name + "}}";
        }
        return Diagnostic.of(PlaceholderError.UNKNOWN_PLACEHOLDER, "`{" + name + "}` is not defined here")
                .at(location)
                .note("defined: " + String.join(", ", known))
                .hint(hint)
                .exception();
    }

    private static RuntimeException cycle(String message, Location location) {
        return Diagnostic.of(PlaceholderError.PLACEHOLDER_CYCLE, message)
                .at(location)
                .hint("give one of the parameters a plain value")
                .exception();
    }
}
