package dev.stoker.project;

import dev.stoker.protocol.Text;
import java.util.LinkedHashMap;
import java.util.Map;

/** The {@code conf}, {@code params} and {@code env} of one level: the project, a profile, a pipeline or a command. */
public record Settings(Map<String, Text> conf, Map<String, Text> params, Map<String, Text> env) {
    public static final Settings NONE = new Settings(Map.of(), Map.of(), Map.of());

    /** These settings, with those of {@code closer} winning where both have a key. */
    public Settings overriddenBy(Settings closer) {
        return new Settings(merge(conf, closer.conf), merge(params, closer.params), merge(env, closer.env));
    }

    private static Map<String, Text> merge(Map<String, Text> farther, Map<String, Text> closer) {
        Map<String, Text> merged = new LinkedHashMap<>(farther);
        merged.putAll(closer);
        return merged;
    }
}
