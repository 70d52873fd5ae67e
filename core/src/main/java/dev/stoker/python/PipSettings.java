package dev.stoker.python;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.tomlj.Toml;
import org.tomlj.TomlTable;

/** Tells uv, which does not read pip's settings, the indexes that the user has given pip. */
final class PipSettings {
    private static final List<String> UV_INDEXES =
            List.of("UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_INDEX", "UV_EXTRA_INDEX_URL");
    private static final List<String> INDEX_KEYS = List.of("index", "index-url", "extra-index-url", "no-index");

    private final Map<String, String> variables;
    private final Map<String, String> listed = new HashMap<>();

    /** {@code listing} is what {@code pip config list} prints. */
    PipSettings(Map<String, String> variables, String listing) {
        this.variables = variables;
        for (String line : listing.lines().toList()) {
            int equals = line.indexOf("='");
            if (equals > 0 && line.endsWith("'")) {
                listed.put(
                        line.substring(0, equals),
                        line.substring(equals + 2, line.length() - 1).replace("\\n", " "));
            }
        }
    }

    /** Whether uv's own settings name an index. Those then stand alone. */
    static boolean areOverruled(Map<String, String> variables, Path home, Path root) throws IOException {
        for (TomlTable settings : readUvFiles(variables, home, root)) {
            if (INDEX_KEYS.stream().anyMatch(key -> settings.contains(key) || settings.contains("pip." + key))) {
                return true;
            }
        }
        return UV_INDEXES.stream()
                .anyMatch(name -> !variables.getOrDefault(name, "").isEmpty());
    }

    /** Returns the tables of uv's configuration files, in order of precedence. */
    static List<TomlTable> readUvFiles(Map<String, String> variables, Path home, Path root) throws IOException {
        List<Path> files = List.of(
                root.resolve(variables.getOrDefault("UV_CONFIG_FILE", "uv.toml")),
                root.resolve("pyproject.toml"),
                home.resolve(variables.getOrDefault("XDG_CONFIG_HOME", ".config"))
                        .resolve("uv/uv.toml"),
                Path.of("/etc/uv/uv.toml"));
        List<TomlTable> tables = new ArrayList<>();
        for (Path file : files) {
            if (Files.isRegularFile(file)) {
                TomlTable settings =
                        Toml.parse(new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\uFEFF", ""));
                // In a pyproject.toml, other tools have keys of the same names.
                if (!file.endsWith("pyproject.toml")) {
                    tables.add(settings);
                } else if (settings.isTable("tool") && settings.get("tool.uv") instanceof TomlTable uvSettings) {
                    tables.add(uvSettings);
                }
            }
        }
        return tables;
    }

    /** As variables, since an address may hold a password and a command line is public. */
    Map<String, String> uvVariables(Path root) {
        Map<String, String> uv = new HashMap<>();
        uv.put("UV_DEFAULT_INDEX", value("index-url"));
        uv.put("UV_EXTRA_INDEX_URL", String.join(" ", words("extra-index-url")));
        uv.put("UV_INSECURE_HOST", String.join(" ", words("trusted-host")));
        uv.put("SSL_CERT_FILE", value("cert"));
        List<String> links = new ArrayList<>(words("find-links"));
        // pip passes over a folder that is not there, and uv does not.
        links.removeIf(link -> !link.contains("://") && !Files.exists(root.resolve(link)));
        uv.put("UV_FIND_LINKS", String.join(",", links));
        uv.values().removeIf(String::isEmpty);
        return uv;
    }

    boolean forbidsIndexes() {
        return List.of("1", "true", "yes", "on").contains(value("no-index").toLowerCase(Locale.ROOT));
    }

    private List<String> words(String key) {
        return value(key).isEmpty() ? List.of() : List.of(value(key).split("\\s+"));
    }

    private String value(String key) {
        String value = variables.get("PIP_" + key.toUpperCase(Locale.ROOT).replace('-', '_'));
        return (value != null ? value : listed.getOrDefault("install." + key, listed.getOrDefault("global." + key, "")))
                .strip();
    }
}
