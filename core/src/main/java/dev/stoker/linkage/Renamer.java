package dev.stoker.linkage;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/**
 * Applies a relocation to names. A text changes only where it names something that really moves, so the names of
 * system properties and loggers stay as users know them. It is for one thread.
 */
final class Renamer {
    /** Stands for an operand in the pattern of a string concatenation. */
    private static final char OPERAND = '\u0001';

    /** No name is longer, and a longer constant might not fit once renamed. */
    private static final int MOST_LENGTH = 30_000;

    private static final List<String> CONFIGURATION_EXTENSIONS =
            List.of(".properties", ".conf", ".xml", ".json", ".yaml", ".yml", ".factories", ".handlers", ".default");
    private static final int MAX_TEXT_BYTES = 1 << 20;

    /** Rhino's and Nashorn's prefix for a Java package. */
    private static final String SCRIPT_PACKAGES = "Packages.";

    private final Relocation relocation;
    private final boolean userCode;
    private final Set<String> mentioned = new TreeSet<>();
    private int mentions;

    /** @param userCode whether any string or text resource may be a script, and not only a file that is named like one */
    Renamer(Relocation relocation, boolean userCode) {
        this.relocation = relocation;
        this.userCode = userCode;
    }

    /** The groups that it has renamed something of. */
    Set<String> mentioned() {
        return mentioned;
    }

    /** Grows with each name that it changes. */
    int mentions() {
        return mentions;
    }

    boolean movesClass(String name) {
        return moves(relocation.groupOfClass(name));
    }

    boolean movesFolder(String name) {
        Relocation.Folder folder = relocation.folder(name);
        return folder != null && moves(folder.group);
    }

    /** The new name of a jar's entry, be it a file or a folder. */
    String entry(String entry) {
        String name = Names.unversioned(entry);
        if (name.startsWith(Names.SERVICES)) {
            return prose(entry);
        }
        int slash = name.lastIndexOf('/');
        Relocation.Folder folder = slash < 0 ? null : relocation.folder(name.substring(0, slash));
        return folder != null && folder.has(name.substring(slash + 1)) && moves(folder.group)
                ? entry.substring(0, entry.length() - name.length()) + Relocation.PREFIX + name
                : entry;
    }

    /**
     * A constant of a class file: a class's name, a descriptor, a signature or a string.
     *
     * @param namesPackages the result of {@link #namesPackages} for its class
     */
    String constant(String text, boolean namesPackages) {
        if (userCode && isSourceCode(text)) {
            return renameInScript(text);
        } else if (text.length() > MOST_LENGTH) {
            return text;
        } else if (text.indexOf(';') > 0) {
            return descriptor(text);
        }
        int start = text.charAt(0) == '/' ? 1 : 0;
        if (text.startsWith(Names.SERVICES, start)) {
            return prose(text);
        }
        boolean dotted = text.indexOf('/') < 0;
        int operand = text.indexOf(OPERAND);
        String path = text.substring(start, operand < 0 ? text.length() : Math.max(start, operand));
        path = dotted ? path.replace('.', '/') : path;
        if (movesPath(path, operand >= 0)
                || (namesPackages && operand < 0 && path.indexOf('/') > 0 && movesFolder(path))) {
            return text.substring(0, start)
                    + (dotted ? Relocation.DOTTED_PREFIX : Relocation.PREFIX)
                    + text.substring(start);
        }
        return text;
    }

    /** Whether a string in the class of {@code pool} that is just the name of a package means that package. */
    boolean namesPackages(Pool pool, boolean movedClass) {
        return movedClass || (userCode && Scripts.importsPackagesByName(pool));
    }

    private boolean movesPath(String path, boolean unfinished) {
        int slash = path.lastIndexOf('/');
        Relocation.Folder folder = slash < 0 ? null : relocation.folder(path.substring(0, slash));
        if (folder == null) {
            return false;
        }
        String file = path.substring(slash + 1);
        boolean named = file.isEmpty()
                || folder.has(file.concat(Names.CLASS))
                || folder.has(file)
                || folder.hasFileStarting(file, unfinished);
        return named && moves(folder.group);
    }

    private String descriptor(String text) {
        StringBuilder renamed = null;
        int copied = 0;
        for (int start = text.indexOf('L') + 1; start > 0; ) {
            int end = start;
            while (end < text.length() && !endsType(text.charAt(end))) {
                end++;
            }
            if (!text.startsWith("java/", start)) {
                String name = text.substring(start, end);
                boolean dotted = name.indexOf('/') < 0;
                if (movesClass(dotted ? name.replace('.', '/') : name)) {
                    renamed = renamed == null ? new StringBuilder() : renamed;
                    renamed.append(text, copied, start).append(dotted ? Relocation.DOTTED_PREFIX : Relocation.PREFIX);
                    copied = start;
                }
            }
            start = text.indexOf('L', end) + 1;
        }
        return renamed == null
                ? text
                : renamed.append(text, copied, text.length()).toString();
    }

    private static boolean endsType(char letter) {
        return letter == ';' || letter == '<' || letter == ':';
    }

    /** Whether {@code entry} is a resource whose content may name a moved class. */
    boolean readsResource(ZipEntry entry) {
        String name = entry.getName();
        return Scripts.hasScriptExtension(name)
                || ((userCode || isConfiguration(name))
                        && entry.getSize() <= MAX_TEXT_BYTES
                        && !name.startsWith("META-INF/maven/"));
    }

    /** Returns the content of a resource that {@link #readsResource} accepts, with the new names. */
    String renameInResource(String name, String text) {
        if (Scripts.hasScriptExtension(name) || (userCode && isSourceCode(text))) {
            return renameInScript(text);
        }
        return isConfiguration(name) ? prose(text) : text;
    }

    private static boolean isConfiguration(String name) {
        return name.startsWith(Names.SERVICES)
                || CONFIGURATION_EXTENSIONS.stream().anyMatch(name::endsWith);
    }

    /** Whether {@code text} uses a moved class as only source code does. */
    private boolean isSourceCode(String text) {
        for (int start = 0; start < text.length(); ) {
            int end = Names.endOfWord(text, start);
            if (relocation.findGroupOfReference(text.substring(skipScriptPackages(text, start), end)) != null
                    && Scripts.isUsedAsCode(text, start, end)) {
                return !Scripts.isBinary(text);
            }
            start = end + 1;
        }
        return false;
    }

    /** Renames the moved classes in source code, also in front of a member, and the moved packages. */
    private String renameInScript(String text) {
        StringBuilder renamed = new StringBuilder();
        int copied = 0;
        for (int start = 0; start < text.length(); ) {
            int end = Names.endOfWord(text, start);
            int nameStart = skipScriptPackages(text, start);
            if (moves(relocation.findGroupOfReference(text.substring(nameStart, end)))) {
                renamed.append(text, copied, nameStart).append(Relocation.DOTTED_PREFIX);
                copied = nameStart;
            }
            start = end + 1;
        }
        return renamed.append(text, copied, text.length()).toString();
    }

    private static int skipScriptPackages(String text, int start) {
        return text.startsWith(SCRIPT_PACKAGES, start) ? start + SCRIPT_PACKAGES.length() : start;
    }

    /** Any text, in which whole words that name a moved class are replaced. */
    String prose(String text) {
        StringBuilder renamed = new StringBuilder();
        int copied = 0;
        for (int start = 0; start < text.length(); ) {
            int end = Names.endOfWord(text, start);
            if (end - start > 2 && movesClass(text.substring(start, end).replace('.', '/'))) {
                renamed.append(text, copied, start).append(Relocation.DOTTED_PREFIX);
                copied = start;
            }
            start = end + 1;
        }
        return renamed.isEmpty()
                ? text
                : renamed.append(text, copied, text.length()).toString();
    }

    private boolean moves(@Nullable String group) {
        if (group == null) {
            return false;
        }
        mentioned.add(group);
        mentions++;
        return true;
    }
}
