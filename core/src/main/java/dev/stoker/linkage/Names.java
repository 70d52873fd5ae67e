package dev.stoker.linkage;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names in jars and class files. A class's name has slashes, and a package is called a folder. */
final class Names {
    static final String SERVICES = "META-INF/services/";
    static final String CLASS = ".class";
    static final String SPARK = "org/apache/spark/";
    private static final String VERSIONS = "META-INF/versions/";

    private Names() {}

    static String folderOf(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('/')));
    }

    /** The name that an entry of a Multi-Release jar stands for. */
    static String unversioned(String entry) {
        return entry.startsWith(VERSIONS) ? entry.substring(entry.indexOf('/', VERSIONS.length()) + 1) : entry;
    }

    /** The class that an entry holds, if it holds one that code can use. */
    static @Nullable String classOf(String entry) {
        if (!entry.endsWith(CLASS) || entry.endsWith("-info.class")) {
            return null;
        }
        String name = unversioned(entry);
        return name.substring(0, name.length() - CLASS.length());
    }

    /** The classes in a member's name and descriptor. */
    static List<String> typesIn(String selector) {
        List<String> types = new ArrayList<>();
        int descriptor = Math.max(selector.indexOf('('), selector.indexOf(':'));
        for (int start = selector.indexOf('L', descriptor); start >= 0; ) {
            int end = selector.indexOf(';', start);
            if (end < 0) {
                break;
            }
            types.add(selector.substring(start + 1, end));
            start = selector.indexOf('L', end);
        }
        return types;
    }

    /** The words of a text that may name a class, a package or a format. */
    static List<String> words(String text) {
        List<String> words = new ArrayList<>();
        for (int start = 0; start < text.length(); ) {
            int end = endOfWord(text, start);
            String word = text.substring(start, end);
            if (!word.isEmpty() && Character.isJavaIdentifierStart(word.charAt(0))) {
                words.add(word);
            }
            start = end + 1;
        }
        return words;
    }

    /** In any letter case. */
    static boolean hasWord(String text, String word) {
        for (int start = 0, end = word.length(); end <= text.length(); start++, end++) {
            if (text.regionMatches(true, start, word, 0, word.length())
                    && (start == 0 || !Character.isLetterOrDigit(text.charAt(start - 1)))
                    && (end == text.length() || !Character.isLetterOrDigit(text.charAt(end)))) {
                return true;
            }
        }
        return false;
    }

    static int endOfWord(String text, int start) {
        int end = start;
        while (end < text.length()
                && (text.charAt(end) == '.'
                        || (text.charAt(end) > ' ' && Character.isJavaIdentifierPart(text.charAt(end))))) {
            end++;
        }
        return end;
    }

    /** As the user knows it: with dots, and as it was before any relocation. */
    static String shown(String name) {
        return name.replace(Relocation.PREFIX, "").replace('/', '.');
    }
}
