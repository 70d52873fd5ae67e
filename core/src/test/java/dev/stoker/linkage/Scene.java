package dev.stoker.linkage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Jar;
import dev.stoker.project.Lock;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Library;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Cache;
import dev.stoker.store.Sha256;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;

/** A runtime, libraries and a program, each of a few classes that are compiled on the spot. */
abstract class Scene {
    private static final Pattern NAME = Pattern.compile("(?:class|interface) (\\w+)");

    @TempDir
    Path folder;

    final List<String> accepted = new ArrayList<>();
    final List<ScriptReference> scriptReferences = new ArrayList<>();
    final Map<String, String> resources = new TreeMap<>();
    final List<String> texts = new ArrayList<>();
    final Map<String, List<String>> runtimeNeeds = new HashMap<>();
    private final List<Jar> shipped = new ArrayList<>();
    private final List<Library> libraries = new ArrayList<>();
    private final List<Lock.Root> roots = new ArrayList<>();
    private int made;

    /** The files of a jar in the making. */
    static final class Content {
        final Map<String, byte[]> files = new TreeMap<>();

        Content with(String name, String text) {
            files.put(name, text.getBytes(UTF_8));
            return this;
        }

        Content with(String prefix, Content other) {
            other.files.forEach((name, bytes) -> files.put(prefix + name, bytes));
            return this;
        }

        Path write(Path jar) throws IOException {
            Files.createDirectories(jar.getParent());
            try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
                for (Map.Entry<String, byte[]> file : files.entrySet()) {
                    out.putNextEntry(new ZipEntry(file.getKey()));
                    out.write(file.getValue());
                }
            }
            return jar;
        }
    }

    Content compile(String... sources) throws IOException {
        return compile(List.of(), sources);
    }

    Content compile(List<Content> against, String... sources) throws IOException {
        List<String> classPath = new ArrayList<>();
        for (Content content : against) {
            classPath.add(content.write(fresh().resolve("against.jar")).toString());
        }
        return javac(classPath, sources);
    }

    private Content javac(List<String> classPath, String... sources) throws IOException {
        Path out = fresh();
        List<String> arguments = new ArrayList<>(List.of(
                "--release",
                "17",
                "-proc:none",
                "-d",
                out.toString(),
                "-cp",
                String.join(File.pathSeparator, classPath)));
        for (String source : sources) {
            Matcher name = NAME.matcher(source);
            assertThat(name.find()).isTrue();
            arguments.add(Files.writeString(fresh().resolve(name.group(1) + ".java"), source)
                    .toString());
        }
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(String[]::new));
        assertThat(status).as(errors.toString(UTF_8)).isZero();
        Content content = new Content();
        try (Stream<Path> files = Files.walk(out)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                content.files.put(out.relativize(file).toString(), Files.readAllBytes(file));
            }
        }
        return content;
    }

    private Path fresh() throws IOException {
        return Files.createDirectories(folder.resolve("made-" + made++));
    }

    Content ship(String coordinates, Content content) throws IOException {
        Coordinates parsed = Coordinates.parse(coordinates);
        Path jar = content.write(folder.resolve("home/jars").resolve(parsed.fileName()));
        shipped.add(new Jar(parsed, Files.size(jar), Sha256.of(jar)));
        return content;
    }

    /** A library that the manifest names. */
    Content depend(String coordinates, Content content, String... needs) throws IOException {
        roots.add(new Lock.Root(Coordinates.parse(coordinates).artifact(), coordinates, coordinates, null));
        return bring(coordinates, content, needs);
    }

    /** A library that another one needs. */
    Content bring(String coordinates, Content content, String... needs) throws IOException {
        Path jar = content.write(fresh().resolve(Coordinates.parse(coordinates).fileName()));
        libraries.add(new Library(coordinates, Sha256.of(jar), jar, List.of(needs), List.of(), List.of()));
        return content;
    }

    Linker linker() {
        return new Linker(
                Cache.locate(Map.of("STOKER_CACHE_DIR", folder.resolve("cache").toString())));
    }

    Repaired repair() throws IOException {
        SparkRuntime runtime = new SparkRuntime(
                "3.5.5", "3.5.5", "2.12.18", "3.3.4", 17, "", "", Sha256.of(shipped.toString()), shipped, runtimeNeeds);
        return linker().repair(new Environment(runtime, folder.resolve("home"), libraries, roots));
    }

    /** Links a program whose {@code result()} has this body. */
    Linked link(String body, String... more) throws IOException {
        List<String> sources = new ArrayList<>(List.of(more));
        sources.add("public class Main { public static void main(String[] arguments) throws Exception { result(); }"
                + " public static Object result() throws Exception { " + body + " } }");
        return link(new Text("Main", new Location("stoker.toml", 1)), sources);
    }

    Linked link(Text main, List<String> sources) throws IOException {
        Repaired base = repair();
        List<String> code = sources.isEmpty()
                ? List.of()
                : List.of(addResources(javac(base.compilePath(), sources.toArray(String[]::new)))
                        .write(fresh().resolve("code.jar"))
                        .toString());
        return linker().link(
                        base,
                        code,
                        new Entry("job", main, texts, accepted, Map.of(), List.of(), scriptReferences),
                        folder.resolve("state"));
    }

    private Content addResources(Content code) {
        resources.forEach((name, text) -> code.files.put(name, text.getBytes(UTF_8)));
        return code;
    }

    /** What the program gives in class loaders like Spark's. */
    String run(Linked linked) throws Exception {
        assertThat(linked.refusals()).isEmpty();
        Environment environment = linked.repaired().environment();
        List<String> above = new ArrayList<>(linked.repaired().firstOnClassPath());
        above.addAll(environment.sparkJars());
        List<String> below = new ArrayList<>(linked.code());
        environment.libraries().forEach(library -> below.add(library.file().toString()));
        try (URLClassLoader spark = new URLClassLoader(urls(above), ClassLoader.getPlatformClassLoader());
                URLClassLoader program = new URLClassLoader(urls(below), spark)) {
            return String.valueOf(program.loadClass("Main").getMethod("result").invoke(null));
        }
    }

    static Diagnostic refusal(Linked linked, LinkError code) {
        assertThat(linked.refusals())
                .extracting(each -> each.diagnostic().code())
                .containsExactly(code);
        return linked.refusals().get(0).diagnostic();
    }

    private static URL[] urls(List<String> jars) throws IOException {
        URL[] urls = new URL[jars.size()];
        for (int index = 0; index < urls.length; index++) {
            urls[index] = Path.of(jars.get(index)).toUri().toURL();
        }
        return urls;
    }
}
