package dev.stoker.linkage;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The classes and resources of libraries that get new names. They come in groups, each named after the runtime's jar
 * whose packages they share. A library sees either all of a group's new names or all of the runtime's.
 */
final class Relocation {
    static final String PREFIX = "stoker/shaded/";
    static final String DOTTED_PREFIX = "stoker.shaded.";

    private static final String HIDDEN = "hidden ";

    private final Map<String, Folder> folders;

    /** A package, or a folder of resources below one. Its listing is taken apart only if some code names it. */
    static final class Folder {
        final String group;
        private final String listing;
        private volatile @Nullable Set<String> files;

        private Folder(String group, String listing) {
            this.group = group;
            this.listing = listing;
        }

        static Folder of(String group, Collection<String> files) {
            return new Folder(group, "/" + String.join("/", new TreeSet<>(files)));
        }

        /** Classes of the runtime's that only seem to move. */
        static Folder hidden(String group, Collection<String> files) {
            return of(HIDDEN + group, files);
        }

        boolean has(String file) {
            Set<String> known = files;
            if (known == null) {
                known = new HashSet<>(List.of(listing.split("/")));
                files = known;
            }
            return known.contains(file);
        }

        /** A resource is often named without its extension, or its locale. */
        boolean hasFileStarting(String start, boolean classesToo) {
            for (int at = listing.indexOf('/' + start); at >= 0; at = listing.indexOf('/' + start, at + 1)) {
                int end = listing.indexOf('/', at + 1);
                if (classesToo || !listing.startsWith(Names.CLASS, (end < 0 ? listing.length() : end) - 6)) {
                    return true;
                }
            }
            return false;
        }
    }

    Relocation(Map<String, Folder> folders) {
        this.folders = new HashMap<>(folders);
    }

    static Relocation parse(List<String> lines) {
        Map<String, Folder> folders = new HashMap<>();
        for (String line : lines) {
            String[] fields = line.split("\t", 3);
            folders.put(fields[0], new Folder(fields[1], fields[2]));
        }
        return new Relocation(folders);
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        new TreeMap<>(folders).forEach((name, folder) -> lines.add(name + '\t' + folder.group + '\t' + folder.listing));
        return lines;
    }

    /** The part that a jar sees which has its own copy of just these groups. */
    Relocation only(Set<String> groups) {
        Map<String, Folder> chosen = new HashMap<>();
        for (Map.Entry<String, Folder> entry : folders.entrySet()) {
            if (groups.contains(entry.getValue().group)) {
                chosen.put(entry.getKey(), entry.getValue());
            }
        }
        return new Relocation(chosen);
    }

    /** Whether no library has the group's classes, so that renaming them hides the runtime's. */
    static boolean isHidden(String group) {
        return group.startsWith(HIDDEN);
    }

    boolean isEmpty() {
        return folders.isEmpty();
    }

    @Nullable
    Folder folder(String name) {
        return folders.get(name);
    }

    @Nullable
    String groupOfClass(String name) {
        int slash = name.lastIndexOf('/');
        Folder folder = slash < 0 ? null : folders.get(name.substring(0, slash));
        return folder != null && folder.has(name.substring(slash + 1).concat(Names.CLASS)) ? folder.group : null;
    }

    /**
     * Returns the group of what a dotted name in source code refers to: a moved class, a member of one, or a moved package
     * with or without a wildcard. Returns null for any other name.
     */
    @Nullable
    String findGroupOfReference(String dottedName) {
        if (dottedName.indexOf('.') <= 0) {
            return null;
        }
        String className = findClassOfReference(dottedName);
        if (className != null) {
            return groupOfClass(className);
        }
        // A word ends before `*` and `{`, and Scala's wildcard is `_`.
        int end = dottedName.length() - (dottedName.endsWith("._") ? 2 : dottedName.endsWith(".") ? 1 : 0);
        String packageName = dottedName.substring(0, end).replace('.', '/');
        Folder moved = packageName.indexOf('/') < 0 ? null : folders.get(packageName);
        return moved == null ? null : moved.group;
    }

    /** Returns the moved class that {@code dottedName} starts with, or null. */
    private @Nullable String findClassOfReference(String dottedName) {
        String path = dottedName.replace('.', '/');
        for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
            if (groupOfClass(path.substring(0, end)) != null) {
                return path.substring(0, end);
            }
        }
        return null;
    }
}
