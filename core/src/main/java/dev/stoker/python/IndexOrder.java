package dev.stoker.python;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.tomlj.TomlArray;
import org.tomlj.TomlTable;

/**
 * The order in which uv asks the indexes of {@code index-url} and {@code extra-index-url}. pip gives those no order, and uv
 * takes a package from the first index that has its name, so private indexes must precede public ones.
 *
 * @param urlsByKind the indexes of each kind, in the order in which they are asked
 */
record IndexOrder(Map<Kind, List<String>> urlsByKind) {
    /** Leaves the order to uv. */
    static final IndexOrder UNCHANGED = new IndexOrder(Map.of());

    /** In the order in which the kinds are asked. */
    enum Kind {
        PRIVATE,
        /** Has public packages, and may have private ones too. */
        PROXY,
        PUBLIC
    }

    /** Finds the kind of an index, which may take a request. */
    interface Classifier {
        Kind classifyIndex(String url) throws IOException;
    }

    /** @param files the tables of uv's configuration files, in order of precedence */
    static IndexOrder compute(Map<String, String> variables, List<TomlTable> files, Classifier classifier)
            throws IOException {
        List<String> defaultUrls = new ArrayList<>(splitVariable(variables, "UV_DEFAULT_INDEX"));
        defaultUrls.addAll(splitVariable(variables, "UV_INDEX_URL"));
        List<String> extraUrls = new ArrayList<>(splitVariable(variables, "UV_EXTRA_INDEX_URL"));
        for (TomlTable file : files) {
            defaultUrls.addAll(readUrls(file, "index-url"));
            extraUrls.addAll(readUrls(file, "extra-index-url"));
        }
        boolean explicitOrder = !splitVariable(variables, "UV_INDEX").isEmpty()
                || files.stream().anyMatch(file -> file.contains("index"));
        if (explicitOrder || extraUrls.isEmpty()) {
            return UNCHANGED;
        }
        Set<String> urls = new LinkedHashSet<>(extraUrls);
        defaultUrls.stream().limit(1).forEach(urls::add);
        Map<Kind, List<String>> urlsByKind = new EnumMap<>(Kind.class);
        for (String url : urls) {
            urlsByKind
                    .computeIfAbsent(classifier.classifyIndex(url), _ -> new ArrayList<>())
                    .add(url);
        }
        return new IndexOrder(urlsByKind);
    }

    /** Returns the variables that make uv use this order. {@code UV_INDEX} precedes every other setting. */
    Map<String, String> toUvVariables() {
        List<String> urls = urlsByKind.values().stream().flatMap(List::stream).toList();
        return urls.isEmpty() ? Map.of() : Map.of("UV_INDEX", String.join(" ", urls));
    }

    /** Whether several indexes have public packages, so that any of them may be the one with the private packages. */
    boolean isAmbiguous() {
        return urlsByKind.getOrDefault(Kind.PROXY, List.of()).size() > 1;
    }

    IndexOrder reverseProxies() {
        Map<Kind, List<String>> reversed = new EnumMap<>(urlsByKind);
        reversed.computeIfPresent(Kind.PROXY, (_, urls) -> urls.reversed());
        return new IndexOrder(reversed);
    }

    private static List<String> splitVariable(Map<String, String> variables, String name) {
        String value = variables.getOrDefault(name, "").strip();
        return value.isEmpty() ? List.of() : List.of(value.split("\\s+"));
    }

    private static List<String> readUrls(TomlTable file, String key) {
        Object value = file.isTable("pip") && file.contains("pip." + key) ? file.get("pip." + key) : file.get(key);
        return switch (value) {
            case String url -> List.of(url);
            case TomlArray urls -> urls.toList().stream().map(String::valueOf).toList();
            case null, default -> List.of();
        };
    }
}
