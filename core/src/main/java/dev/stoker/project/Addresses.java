package dev.stoker.project;

import dev.stoker.protocol.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The entries of {@code [repositories]}, as commands find and name them. */
public final class Addresses {
    private Addresses() {}

    /** A folder, from {@code directory}, as its address. An id or an address stays as it is. */
    public static String of(String typed, Project project, Path directory) {
        if (typed.contains(":/") || project.indexes().containsKey(typed)) {
            return typed;
        }
        Path folder = directory.resolve(typed).normalize();
        return typed.contains("/") || Files.isDirectory(folder) ? folder.toUri().toString() : typed;
    }

    /** The id that has this address, with or without a final slash; null if none has. */
    public static @Nullable String idOf(String address, Map<String, Text> known) {
        return known.entrySet().stream()
                .filter(each -> each.getValue().value().replaceFirst("/$", "").equals(address.replaceFirst("/$", "")))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(null);
    }

    /** An id for a new entry, without the address's login. */
    public static String hostName(String address) {
        return address.startsWith("file:")
                ? "folder"
                : address.replaceFirst("^\\w+:/+(?:[^/]*@)?([^/:]*).*", "$1").replaceAll("\\W+", "-");
    }

    /** Spark is in Central, so a project's other repositories are spared some 250 requests. */
    public static Map<String, Text> forSpark(Map<String, Text> declared) {
        Text central = declared.get("central");
        return central == null ? Map.of() : Map.of("central", central);
    }
}
