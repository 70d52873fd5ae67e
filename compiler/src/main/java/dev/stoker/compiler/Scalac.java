package dev.stoker.compiler;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The Scala compiler that a runtime ships, loaded once so that it stays warm. It is called by reflection, which is the
 * same for Scala 2.12 and 2.13 where their class files are not.
 */
final class Scalac implements Closeable {
    private static final int MOST_ERRORS = 10;

    private final URLClassLoader loader;

    Scalac(List<String> ownJars) throws IOException {
        URL[] urls = new URL[ownJars.size()];
        for (int index = 0; index < urls.length; index++) {
            urls[index] = Path.of(ownJars.get(index)).toUri().toURL();
        }
        loader = new URLClassLoader("scalac", urls, ClassLoader.getPlatformClassLoader());
    }

    /** The compiler's own jars, among those of a runtime. */
    static List<String> jarsIn(List<String> classPath) {
        return classPath.stream()
                .filter(jar -> Path.of(jar)
                        .getFileName()
                        .toString()
                        .matches("(scala-(compiler|library|reflect)-2|java-diff-utils-).*"))
                .toList();
    }

    /** The classes of the Scala files, by binary name. Java files are read for their signatures alone. */
    Map<String, byte[]> compile(Collection<SourceTree.Source> sources, List<String> classPath) throws IOException {
        Path output = Files.createTempDirectory("stoker-scalac");
        try {
            StokerException.throwIfAny(run(sources, classPath, output));
            Map<String, byte[]> classes = new TreeMap<>();
            try (Stream<Path> files = Files.walk(output)) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    String name = output.relativize(file).toString();
                    classes.put(name.substring(0, name.lastIndexOf('.')).replace('/', '.'), Files.readAllBytes(file));
                }
            }
            return classes;
        } catch (InvocationTargetException crashed) {
            throw Diagnostic.of(CompileError.COMPILE, "the Scala compiler failed: " + crashed.getCause())
                    .hint(
                            "a library for another Scala version can cause this; so can too little \"spark.driver.memory\"")
                    .exception();
        } catch (ReflectiveOperationException unknown) {
            throw new IllegalStateException("this Scala compiler is not supported", unknown);
        } finally {
            try (Stream<Path> files = Files.walk(output)) {
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            }
        }
    }

    @Override
    public void close() throws IOException {
        loader.close();
    }

    private List<Diagnostic> run(Collection<SourceTree.Source> sources, List<String> classPath, Path output)
            throws ReflectiveOperationException {
        Class<?> settingsType = loader.loadClass("scala.tools.nsc.Settings");
        Object settings = settingsType.getConstructor().newInstance();
        List<String> options =
                List.of("-nowarn", "-d", output.toString(), "-classpath", String.join(File.pathSeparator, classPath));
        call(settings, "processArguments", list(options), true);
        Object reporter = loader.loadClass("scala.tools.nsc.reporters.StoreReporter")
                .getConstructor(settingsType)
                .newInstance(settings);
        Class<?> globalType = loader.loadClass("scala.tools.nsc.Global");
        Object global = globalType
                .getConstructor(settingsType, loader.loadClass("scala.tools.nsc.reporters.Reporter"))
                .newInstance(settings, reporter);

        List<Object> files = new ArrayList<>();
        for (SourceTree.Source source : sources) {
            Object file = loader.loadClass("scala.reflect.io.VirtualFile")
                    .getConstructor(String.class, String.class)
                    .newInstance(Path.of(source.file()).getFileName().toString(), source.file());
            files.add(loader.loadClass("scala.reflect.internal.util.BatchSourceFile")
                    .getConstructor(loader.loadClass("scala.reflect.io.AbstractFile"), char[].class)
                    .newInstance(file, source.text().toCharArray()));
        }
        // The Global is left open, which keeps the libraries' jars in the compiler's own cache for the next one.
        call(
                loader.loadClass("scala.tools.nsc.Global$Run")
                        .getConstructor(globalType)
                        .newInstance(global),
                "compileSources",
                list(files));

        List<Diagnostic> errors = new ArrayList<>();
        Object findings = call(call(reporter, "infos"), "iterator");
        while (errors.size() < MOST_ERRORS && (Boolean) call(findings, "hasNext")) {
            Object finding = call(findings, "next");
            if (call(finding, "severity").toString().equals("ERROR")) {
                errors.add(error(call(finding, "msg").toString(), call(finding, "pos")));
            }
        }
        return errors;
    }

    private static Diagnostic error(String message, Object position) throws ReflectiveOperationException {
        List<String> lines = message.lines().toList();
        Diagnostic error = Diagnostic.of(CompileError.COMPILE, lines.get(0));
        if ((Boolean) call(position, "isDefined")) {
            error = error.at(new Location(
                            call(call(position, "source"), "path").toString(), (Integer) call(position, "line")))
                    .note(call(position, "lineContent").toString())
                    .note(call(position, "lineCaret").toString());
        }
        for (String detail : lines.subList(1, lines.size())) {
            error = error.note(detail.strip());
        }
        return error;
    }

    private Object list(List<?> items) throws ReflectiveOperationException {
        Object list = loader.loadClass("scala.collection.immutable.Nil$")
                .getField("MODULE$")
                .get(null);
        for (int index = items.size() - 1; index >= 0; index--) {
            list = call(list, "$colon$colon", items.get(index));
        }
        return list;
    }

    /** None of the methods that are called has an overload with as many parameters. */
    private static Object call(Object target, String name, Object... arguments) throws ReflectiveOperationException {
        for (Method method : target.getClass().getMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
                return method.invoke(target, arguments);
            }
        }
        throw new NoSuchMethodException(target.getClass().getName() + "." + name);
    }
}
