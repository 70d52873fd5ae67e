package dev.stoker.plan;

import dev.stoker.protocol.Data;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where an input or output is, in a form that two spellings of one place share. */
public final class Place {
    private static final Pattern URI = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:/");

    private final String address;
    private final @Nullable Path local;
    private final List<String> parts = new ArrayList<>();

    /** The parts of each glob that it stands for. */
    private final List<List<String>> readings = new ArrayList<>(List.of(parts));

    public Place(Path root, Data data) {
        String typed = data.address();
        if (data.kind() == Data.Kind.TABLE) {
            address = typed;
            local = null;
            String name = typed.replace("`", "").toLowerCase(Locale.ROOT);
            parts.add("table " + withoutPrefix(withoutPrefix(name, "spark_catalog."), "default."));
            return;
        }
        boolean isUri = typed.indexOf(':') > 0 && URI.matcher(typed).lookingAt();
        local = !isUri || typed.startsWith("file:")
                ? root.resolve(isUri ? typed.substring("file:".length()) : typed)
                        .normalize()
                : null;
        address = isUri || local == null ? typed : local.toString();
        String whole = local == null ? typed : local.toString();
        parts.addAll(partsOf(whole));
        for (String glob : Globs.expand(whole)) {
            if (!glob.equals(whole)) {
                readings.add(partsOf(glob));
            }
        }
    }

    private Place(Path file) {
        address = file.toString();
        local = file;
        file.forEach(part -> parts.add(part.toString()));
    }

    private Place(List<String> parts) {
        address = String.join("/", parts);
        local = null;
        this.parts.addAll(parts);
    }

    /** One that another process has described by its {@link #parts}. It serves only to be compared. */
    public static Place of(List<String> parts) {
        return new Place(parts);
    }

    public static List<Place> ofOutputs(Path root, Plan plan) {
        List<Place> places = new ArrayList<>();
        for (Data output : plan.outputs()) {
            places.add(new Place(root, output));
        }
        return places;
    }

    public List<String> parts() {
        return List.copyOf(parts);
    }

    /** That of a file on this machine, by its absolute path. */
    public static Place of(Path file) {
        return new Place(file);
    }

    /** What a program is given: a table's name, a URI, or an absolute path, which means the same to every library. */
    String address() {
        return address;
    }

    /** The path on this machine, which may be a glob; null for a table or another file system. */
    public @Nullable Path local() {
        return local;
    }

    /** Whether reading here reads something that is written there: the same place, one inside it, or one around it. */
    public boolean reads(Place output) {
        for (List<String> reading : readings) {
            if (overlap(reading, output.parts)) {
                return true;
            }
        }
        return false;
    }

    private static boolean overlap(List<String> read, List<String> written) {
        for (int index = 0; index < Math.min(read.size(), written.size()); index++) {
            if (!Globs.matches(read.get(index), written.get(index))) {
                return false;
            }
        }
        return true;
    }

    public static boolean isGlob(String name) {
        return name.contains("*") || name.contains("?") || name.contains("[") || name.contains("{");
    }

    private static List<String> partsOf(String address) {
        List<String> parts = new ArrayList<>(List.of(address.split("/")));
        parts.removeAll(List.of(""));
        return parts;
    }

    private static String withoutPrefix(String name, String prefix) {
        return name.startsWith(prefix) ? name.substring(prefix.length()) : name;
    }
}
