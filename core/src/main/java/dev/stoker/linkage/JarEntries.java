package dev.stoker.linkage;

import java.util.List;
import java.util.Locale;

/** Kinds of a jar's entries that whoever rewrites or merges jars must tell apart. */
public final class JarEntries {
    private static final List<String> SIGNATURES = List.of(".SF", ".DSA", ".RSA", ".EC");
    private static final List<String> NATIVE = List.of(".so", ".dylib", ".jnilib", ".dll");

    private JarEntries() {}

    /** Whether it describes the jar as it was published: a signature, an index or a module's declaration. */
    public static boolean isVoidedByChange(String entry) {
        if (!entry.regionMatches(true, 0, "META-INF/", 0, 9) || entry.indexOf('/', 9) > 0) {
            return Names.unversioned(entry).equals("module-info.class");
        }
        String name = entry.toUpperCase(Locale.ROOT);
        return name.equals("META-INF/INDEX.LIST") || name.startsWith("META-INF/SIG-") || endsWith(name, SIGNATURES);
    }

    public static boolean isNative(String entry) {
        return endsWith(entry, NATIVE);
    }

    /** The name that an entry of a Multi-Release jar stands for; any other entry's own. */
    public static String unversioned(String entry) {
        return Names.unversioned(entry);
    }

    private static boolean endsWith(String name, List<String> endings) {
        for (String ending : endings) {
            if (name.endsWith(ending)) {
                return true;
            }
        }
        return false;
    }
}
