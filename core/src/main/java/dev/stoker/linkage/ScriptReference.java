package dev.stoker.linkage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.stoker.project.Project;
import dev.stoker.protocol.Location;
import dev.stoker.resolve.Library;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** A dotted name that is resolved at run time, in text that relocation cannot rewrite. */
public record ScriptReference(String name, Location location) {
    private static final String NAME = "([a-z]\\w*+(?:\\.[\\w$]++)++)";
    private static final String SCRIPT_NAME = "(?<![\\w.])(?:Packages\\.)?" + NAME;
    private static final int MAX_FILE_BYTES = 1 << 20;
    private static final Set<String> GENERATED_DIRECTORIES = Set.of("target", "build", "dist", "node_modules");
    private static final List<String> ENGINE_NAMES = List.of(("groovy drools org.kie: mvel nashorn rhino graalvm.js"
                    + " graalvm.polyglot jython jruby beanshell :bsh jexl kotlin-script clojure luaj")
            .split(" "));

    /** Returns the classes that SQL calls by name. */
    public static List<ScriptReference> findInSql(String file, String text) {
        return findMatches(file, text, "(?i:reflect|java_method)\\s*\\(\\s*['\"]" + NAME);
    }

    /** Returns the classes that a Python module reaches through Py4J. */
    public static List<ScriptReference> findInPython(String file, String text) {
        return findMatches(file, text, "(?:jvm\\.|jvm\\s*,\\s*['\"])" + NAME);
    }

    public static boolean hasScriptEngine(List<Library> libraries) {
        return libraries.stream().anyMatch(library -> ENGINE_NAMES.stream().anyMatch(library.coordinates()::contains));
    }

    /** Returns the names in {@code argument}, or in the file that it names, if that is source code. */
    public static List<ScriptReference> findInArgument(Path root, String argument) throws IOException {
        File file = argument.startsWith("/") ? new File(argument) : new File(root.toFile(), argument);
        boolean isFile = file.isFile() && file.canRead() && file.length() <= MAX_FILE_BYTES;
        String text = isFile ? Files.readString(file.toPath(), ISO_8859_1) : argument;
        boolean isSource = Pattern.compile(SCRIPT_NAME)
                .matcher(text)
                .results()
                .anyMatch(name -> Scripts.isUsedAsCode(text, name.start(), name.end()));
        return isSource ? findMatches(isFile ? argument : Project.MANIFEST, text, SCRIPT_NAME) : List.of();
    }

    /**
     * Returns the names in the script files and decision tables under {@code root}.
     *
     * @param compiledDirectories those whose scripts are packed into jars, and so are relocated
     * @param excludedDirectories those that belong to other pipelines
     */
    public static List<ScriptReference> findInProject(
            Path root, Set<Path> compiledDirectories, Set<Path> excludedDirectories) throws IOException {
        List<ScriptReference> references = new ArrayList<>();
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                String name = String.valueOf(directory.getFileName());
                boolean excluded = name.startsWith(".")
                        || GENERATED_DIRECTORIES.contains(name)
                        || directory.endsWith("src/test")
                        || excludedDirectories.contains(directory);
                return excluded && !directory.equals(root) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                String name = root.relativize(file).toString();
                if (name.matches(".*\\.xlsx?") && attributes.size() <= MAX_FILE_BYTES) {
                    references.addAll(findMatches(name, readDecisionTable(file), SCRIPT_NAME));
                } else if (Scripts.hasScriptExtension(name)
                        && !name.endsWith(".java")
                        && compiledDirectories.stream().noneMatch(file::startsWith)
                        && Files.isReadable(file)) {
                    references.addAll(findMatches(name, Files.readString(file, ISO_8859_1), SCRIPT_NAME));
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException exception) {
                // The pipeline cannot read this file either.
                return FileVisitResult.CONTINUE;
            }
        });
        return references;
    }

    /** Returns the text of a spreadsheet that holds Drools rules, or an empty string for any other. */
    private static String readDecisionTable(Path file) throws IOException {
        String text;
        try (ZipFile workbook = new ZipFile(file.toFile())) {
            ZipEntry strings = workbook.getEntry("xl/sharedStrings.xml");
            text = strings == null ? "" : new String(Jars.read(workbook, strings), ISO_8859_1);
        } catch (ZipException notXlsx) {
            // The older format stores its strings uncompressed.
            text = Files.readString(file, ISO_8859_1);
        }
        return text.contains("RuleTable") ? text.replace('\n', ' ') : "";
    }

    private static List<ScriptReference> findMatches(String file, String text, String regex) {
        List<ScriptReference> references = new ArrayList<>();
        Matcher matcher = Pattern.compile(regex).matcher(text);
        int line = 1;
        int index = 0;
        while (matcher.find()) {
            for (; index < matcher.start(1); index++) {
                line += text.charAt(index) == '\n' ? 1 : 0;
            }
            references.add(new ScriptReference(matcher.group(1), new Location(file, line)));
        }
        return references;
    }
}
