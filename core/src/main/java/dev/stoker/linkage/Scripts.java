package dev.stoker.linkage;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Recognizes source code that is compiled at run time, such as a Groovy script, a Drools rule or an MVEL expression. */
final class Scripts {
    private static final Set<String> EXTENSIONS = Set.of(("groovy gvy gy gsh drl rdrl dsl dslr rdslr drt gdst dmn bpmn"
                    + " bpmn2 mvel jexl bsh jsh java kts sc clj cljc js mjs rb lua")
            .split(" "));

    /** Text before a class name that only source code has. The last form is a cell of a Drools decision table. */
    private static final Pattern SOURCE_PREFIX = Pattern.compile("(\\b(import(\\s+(static|function))?|new)\\s+"
            + "|\\b(T|[tT]ype|importClass|importPackage)\\(\\s*['\"]?|\\bImport\"?[,;]\"?)\\z");

    private static final Pattern SOURCE_SUFFIX = Pattern.compile("\\(|\\s+import\\s");
    /** The methods with which Groovy, MVEL, SpEL and JEXL take the name of a package to import. */
    private static final List<String> PACKAGE_IMPORT_METHODS =
            List.of("addStarImports(", "addPackageImport(", "registerImport(", "imports(");

    private static final int MAX_PREFIX_LENGTH = 40;

    private Scripts() {}

    static boolean hasScriptExtension(String fileName) {
        return EXTENSIONS.contains(
                fileName.substring(fileName.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT));
    }

    /** Whether the name from {@code start} to {@code end} is imported, instantiated or called, and not a stack frame. */
    static boolean isUsedAsCode(String text, int start, int end) {
        return SOURCE_PREFIX
                        .matcher(text)
                        .region(Math.max(0, start - MAX_PREFIX_LENGTH), start)
                        .find()
                || (SOURCE_SUFFIX.matcher(text).region(end, text.length()).lookingAt()
                        && !text.startsWith("at ", start - "at ".length()));
    }

    static boolean importsPackagesByName(Pool pool) {
        return pool.references().stream()
                .anyMatch(reference -> PACKAGE_IMPORT_METHODS.stream().anyMatch(reference.selector()::startsWith));
    }

    /** Whether {@code text} has control characters, other than whitespace and the markers of a string concatenation. */
    static boolean isBinary(String text) {
        return text.chars().anyMatch(character -> character == 0 || (character > 2 && character < '\t'));
    }
}
