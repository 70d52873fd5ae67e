package dev.stoker.shuffle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** A JSON object of an event. What is absent, or of another type, reads as empty. */
public record Fields(Map<String, Object> values) {
    private static final int DEEPEST = 4000;

    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build())
            .build();

    /** The members that {@code skipped} names are passed over, at any depth, without being decoded. */
    static Fields parse(byte[] json, Set<String> skipped) {
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), json)) {
            parser.nextToken();
            return value(parser, skipped) instanceof Fields fields ? fields : new Fields(Map.of());
        }
    }

    private static Object value(JsonParser parser, Set<String> skipped) {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT) {
            Map<String, Object> values = new HashMap<>();
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                parser.nextToken();
                if (skipped.contains(name)) {
                    parser.skipChildren();
                } else {
                    values.put(name, value(parser, skipped));
                }
            }
            return new Fields(values);
        } else if (token == JsonToken.START_ARRAY) {
            List<Object> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(parser, skipped));
            }
            return items;
        } else if (token == JsonToken.VALUE_NUMBER_INT) {
            return parser.getLongValue();
        }
        return token == null || token == JsonToken.VALUE_NULL ? "" : parser.getString();
    }

    public String text(String name) {
        return values.get(name) instanceof String text ? text : "";
    }

    /** Spark writes the values of SQL metrics as strings. */
    long number(String name, long absent) {
        Object value = values.get(name);
        if (value instanceof String text) {
            try {
                return Long.parseLong(text);
            } catch (NumberFormatException other) {
                return absent;
            }
        }
        return value instanceof Long number ? number : absent;
    }

    public Fields object(String name) {
        return values.get(name) instanceof Fields fields ? fields : new Fields(Map.of());
    }

    <T> List<T> list(String name, Class<T> type) {
        List<T> all = new ArrayList<>();
        if (values.get(name) instanceof List<?> items) {
            for (Object item : items) {
                if (type.isInstance(item)) {
                    all.add(type.cast(item));
                }
            }
        }
        return all;
    }
}
