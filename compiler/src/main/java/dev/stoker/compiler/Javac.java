package dev.stoker.compiler;

import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** The JDK's compiler. It keeps the libraries' jars open, since indexing them costs more than compiling a file. */
final class Javac implements Closeable {
    private static final int RELEASE = 17;

    private final JavaCompiler compiler;
    private final StandardJavaFileManager libraries;
    private List<String> classPath = List.of();

    Javac() {
        JavaCompiler found = ToolProvider.getSystemJavaCompiler();
        if (found == null) {
            throw Diagnostic.of(
                            CompileError.NO_COMPILER,
                            "the Java at " + System.getProperty("java.home") + " has no compiler")
                    .hint("install a JDK, not only a JRE, and set JAVA_HOME to it")
                    .exception();
        }
        compiler = found;
        libraries = found.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
    }

    /** Compiles {@code sources} against the jars and {@code classes}, and gives what each file became. */
    Map<String, Unit> compile(Collection<SourceTree.Source> sources, List<String> jars, Map<String, byte[]> classes)
            throws IOException {
        if (!jars.equals(classPath) || jars.isEmpty()) {
            libraries.setLocationFromPaths(
                    StandardLocation.CLASS_PATH, jars.stream().map(Path::of).toList());
            classPath = jars;
        }
        MemoryFiles files = new MemoryFiles(libraries, classes);
        DiagnosticCollector<JavaFileObject> findings = new DiagnosticCollector<>();
        JavacTask task = (JavacTask) compiler.getTask(
                Writer.nullWriter(),
                files,
                findings,
                options(),
                null,
                sources.stream().map(MemoryFiles::fileOf).toList());
        Map<String, StringBuilder> signatures = new HashMap<>();
        task.addTaskListener(new TaskListener() {
            @Override
            public void finished(TaskEvent event) {
                if (event.getKind() == TaskEvent.Kind.ANALYZE && event.getTypeElement() != null) {
                    Signatures.describe(
                            event.getTypeElement(),
                            signatures.computeIfAbsent(event.getSourceFile().getName(), file -> new StringBuilder()));
                }
            }
        });
        if (!task.call()) {
            throw new StokerException(errors(findings));
        }
        Map<String, Unit> units = new TreeMap<>();
        for (SourceTree.Source source : sources) {
            String described = String.valueOf(signatures.get(source.file()));
            units.put(source.file(), new Unit(source.digest(), Digest.of(described), files.classesOf(source.file())));
        }
        return units;
    }

    @Override
    public void close() throws IOException {
        libraries.close();
    }

    private static List<String> options() {
        List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-nowarn", "-Xmaxerrs", "10"));
        if (Runtime.version().feature() != RELEASE) {
            options.addAll(List.of("--release", String.valueOf(RELEASE)));
        }
        return options;
    }

    private static List<Diagnostic> errors(DiagnosticCollector<JavaFileObject> findings) throws IOException {
        List<Diagnostic> errors = new ArrayList<>();
        for (javax.tools.Diagnostic<? extends JavaFileObject> finding : findings.getDiagnostics()) {
            if (finding.getKind() == javax.tools.Diagnostic.Kind.ERROR) {
                errors.add(error(finding));
            }
        }
        if (errors.isEmpty()) {
            throw new IllegalStateException("javac failed without an error: " + findings.getDiagnostics());
        }
        return errors;
    }

    private static Diagnostic error(javax.tools.Diagnostic<? extends JavaFileObject> finding) throws IOException {
        List<String> lines = finding.getMessage(Locale.ROOT).lines().toList();
        Diagnostic error = Diagnostic.of(CompileError.COMPILE, lines.get(0));
        JavaFileObject file = finding.getSource();
        if (file != null && finding.getPosition() >= 0) {
            String text = file.getCharContent(true).toString();
            int position = (int) Math.min(finding.getPosition(), text.length());
            int start = text.lastIndexOf('\n', position - 1) + 1;
            String line = text.substring(start).lines().findFirst().orElse("");
            error = error.at(new Location(file.getName(), (int) finding.getLineNumber()))
                    .note(line)
                    .note(text.substring(start, position).replaceAll("[^\t]", " ") + "^");
        }
        for (String detail : lines.subList(1, lines.size())) {
            error = error.note(detail.strip());
        }
        return "compiler.err.doesnt.exist".equals(finding.getCode())
                ? error.hint("if a library has this package, add it under [dependencies]")
                : error;
    }
}
