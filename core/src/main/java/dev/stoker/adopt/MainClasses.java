package dev.stoker.adopt;

import dev.stoker.project.Language;
import dev.stoker.protocol.Location;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the main classes in Java and Scala sources, without compiling them. */
final class MainClasses {
    private static final Pattern TOKEN = Pattern.compile(
            "[{}]"
                    + "|\\bpackage\\s++(?!object\\b)(?<package>[\\w.`]++)(?<block>\\s*+\\{)?"
                    + "|(?<![\\w.])(?<kind>class|object|trait|interface|enum|record)\\s++(?<type>[\\p{L}_$][\\p{L}\\p{N}_$]*+)"
                    + "|\\b(?:extends|with)\\s++(?:\\w++\\.)*+(?<parent>\\w++)"
                    + "|\\bdef\\s++main\\s*+\\(\\s*+(?<scala>\\w++)\\s*+:\\s*+Array"
                    + "|\\bstatic\\s++(?:(?:public|final|synchronized)\\s++)*+void\\s++main\\s*+\\(\\s*+(?:final\\s++)?(?:java\\.lang\\.)?String[\\s.\\[\\]]++(?<java>\\w++)");

    /** {@code text} is its file without comments. */
    record Main(String name, Path file, int line, boolean needsArguments, String text) {
        Language language() {
            return file.toString().endsWith(".scala") ? Language.SCALA : Language.JAVA;
        }
    }

    private static final class Type {
        final String name;
        final boolean isPackage;
        final List<String> parents = new ArrayList<>();
        boolean startable;
        int offset;
        int end = Integer.MAX_VALUE;
        String parameter = "";

        Type(String name, boolean isPackage) {
            this.name = name;
            this.isPackage = isPackage;
        }
    }

    private final Map<Type, Main> startable = new LinkedHashMap<>();

    /** The simple names of the types from which a Scala object can inherit its {@code main}. */
    private final Set<String> withMain = new HashSet<>(Set.of("App"));

    private final Map<String, List<String>> parents = new HashMap<>();

    void scan(Path file, String source) {
        boolean scala = file.toString().endsWith(".scala");
        String text = code(source, scala);
        Deque<Type> open = new ArrayDeque<>();
        List<Type> types = new ArrayList<>();
        String prefix = "";
        Type declared = null;
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            Type around = open.peek();
            String outer = around == null ? prefix : around.name + (around.isPackage ? "." : "$");
            if (token.group("package") != null) {
                String name = outer + token.group("package").replace("`", "");
                if (token.group("block") != null) {
                    open.push(new Type(name, true));
                } else {
                    prefix = name + ".";
                }
            } else if (token.group("type") != null) {
                declared = new Type(outer + token.group("type"), false);
                declared.offset = token.start();
                declared.startable = scala
                        ? token.group("kind").equals("object") && (around == null || around.isPackage)
                        : !outer.contains("{");
                types.add(declared);
            } else if (token.group("parent") != null) {
                if (declared != null && scala) {
                    declared.parents.add(token.group("parent"));
                }
            } else if (token.group().equals("{")) {
                open.push(declared != null ? declared : new Type("{", false));
                declared = null;
            } else if (token.group().equals("}")) {
                if (around != null) {
                    open.pop().end = token.end();
                }
                declared = null;
            } else if (around != null) {
                around.parameter = Objects.requireNonNullElse(token.group("scala"), token.group("java"));
            }
        }
        for (Type type : types) {
            String simple = type.name.substring(type.name.lastIndexOf('.') + 1);
            if (type.startable && (!type.parameter.isEmpty() || !type.parents.isEmpty())) {
                boolean needs = needsArguments(
                        text.substring(type.offset, Math.min(type.end, text.length())),
                        type.parameter.isEmpty() ? "args" : type.parameter);
                startable.put(type, new Main(type.name, file, lineOf(text, type.offset), needs, text));
            } else if (!type.parameter.isEmpty()) {
                withMain.add(simple);
            } else {
                parents.put(simple, type.parents);
            }
        }
    }

    List<Main> all() {
        for (int known = 0; known < withMain.size(); ) {
            known = withMain.size();
            parents.forEach((name, above) -> {
                if (!Collections.disjoint(above, withMain)) {
                    withMain.add(name);
                }
            });
        }
        return startable.entrySet().stream()
                .filter(each ->
                        !each.getKey().parameter.isEmpty() || !Collections.disjoint(each.getKey().parents, withMain))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** It takes an argument by its position, and has no way to do without. */
    private static boolean needsArguments(String text, String name) {
        String count = "\\b" + name + "\\.(?:length|size|isEmpty|nonEmpty)";
        boolean indexes = Pattern.compile("\\b" + name + "(?:[\\[(]\\s*+\\w|\\.head\\b)|\\)\\s*+=\\s*+" + name + "\\b")
                .matcher(text)
                .find();
        return indexes
                && (!Pattern.compile(count).matcher(text).find()
                        || Pattern.compile(count + "\\s*+(?:!=|<)|(?:require|assert)\\(" + count + "|" + count
                                        + "[^;}]{0,20}\\{[^}]{0,300}(?:exit\\(|throw )")
                                .matcher(text)
                                .find());
    }

    /** The source with its comments and literals blanked, and every line where it was. */
    static String code(String source, boolean scala) {
        StringBuilder code = new StringBuilder(source);
        for (int index = 0; index < source.length(); ) {
            int end = endOfText(source, index, scala);
            for (int blank = index; blank < end; blank++) {
                code.setCharAt(blank, source.charAt(blank) == '\n' ? '\n' : ' ');
            }
            index = Math.max(end, index + 1);
        }
        return code.toString();
    }

    /** The end of the comment or literal that starts here, or {@code start} if none does. */
    private static int endOfText(String source, int start, boolean scala) {
        int index = start + 1;
        if (source.startsWith("//", start)) {
            index = source.indexOf('\n', start);
        } else if (source.startsWith("/*", start)) {
            index++;
            for (int depth = 1; depth > 0 && index < source.length(); index++) {
                int change = source.startsWith("*/", index) ? -1 : scala && source.startsWith("/*", index) ? 1 : 0;
                depth += change;
                index += Math.abs(change);
            }
        } else if (source.startsWith("\"\"\"", start)) {
            index = source.indexOf("\"\"\"", start + 3);
            while (index >= 0 && source.startsWith("\"", index)) {
                index++;
            }
        } else if (source.charAt(start) == '"') {
            while (index < source.length() && "\"\n".indexOf(source.charAt(index)) < 0) {
                index += source.charAt(index) == '\\' ? 2 : 1;
            }
            index++;
        } else if (source.charAt(start) == '\'') {
            index += source.startsWith("\\", index) ? 2 : 1;
            index = source.startsWith("'", index) ? index + 1 : start;
        } else {
            index = start;
        }
        return index < 0 ? source.length() : Math.min(index, source.length());
    }

    static int lineOf(String text, int offset) {
        return 1
                + (int) text.chars()
                        .limit(offset)
                        .filter(letter -> letter == '\n')
                        .count();
    }

    /** {@code com.example.WordCount} gives {@code word-count}. */
    static String pipelineName(String mainClass) {
        return mainClass
                .replaceFirst(".*[.$](?=.)", "")
                .replaceAll("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-")
                .toLowerCase(Locale.ROOT);
    }

    /** Keeps a program that would fail at once, or never end, out of a plain {@code stoker run}. */
    static void holdBack(Draft draft, Part part, Location place, boolean needsArguments, String text) {
        if (needsArguments) {
            draft.omit(
                    place,
                    "pipeline `" + part.name + "` needs arguments, so it is `manual`",
                    "give it `args`, and remove `manual`");
        }
        part.manual |= needsArguments || text.contains("awaitTermination()") || text.contains("awaitAnyTermination()");
    }
}
