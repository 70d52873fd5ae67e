package dev.stoker.store;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.jr.ob.JSON;

/** Reads JSON that Stoker wrote. Damage to it is a fault of the disk, which Jackson's unchecked exception would hide. */
public final class Json {
    private Json() {}

    public static Map<String, Object> object(byte[] json) throws IOException {
        return read(() -> JSON.std.mapFrom(json));
    }

    public static List<Object> list(byte[] json) throws IOException {
        return read(() -> JSON.std.listFrom(json));
    }

    private static <T> T read(Supplier<T> reading) throws IOException {
        try {
            return reading.get();
        } catch (JacksonException damaged) {
            throw new IOException(damaged.getMessage(), damaged);
        }
    }
}
