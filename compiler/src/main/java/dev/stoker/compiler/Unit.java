package dev.stoker.compiler;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What one source file compiled to.
 *
 * @param source the digest of its text
 * @param signatures the digest of what other files can depend on
 * @param classes class files by binary name
 */
record Unit(String source, String signatures, Map<String, byte[]> classes) {
    /** The names by which other source files reach its top-level classes. */
    Set<String> simpleNames() {
        Set<String> names = new TreeSet<>();
        for (String name : classes.keySet()) {
            String simple = name.substring(name.lastIndexOf('.') + 1);
            int nested = simple.indexOf('$', 1);
            names.add(nested < 0 ? simple : simple.substring(0, nested));
        }
        return names;
    }
}
