package dev.stoker.testing;

import dev.stoker.project.Language;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Message;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.resolve.Environment;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A pipeline's tests in Java and Scala, and the frameworks that their sources name. */
public final class JvmTests {
    /** A library that tests are written with. */
    enum Api {
        JUPITER(
                "JUnit Jupiter",
                "org\\.junit\\.jupiter\\b",
                "org.junit.jupiter:junit-jupiter-api:",
                "org.junit.jupiter:junit-jupiter:" + JunitPlatform.JUPITER),
        // A ScalaTest suite may name JUnit's runner, and is still to run only once.
        JUNIT_4(
                "JUnit 4",
                "org\\.junit\\.(?!jupiter|platform|runner\\b)|junit\\.framework\\b",
                "junit:junit:",
                "junit:junit:4.13.2"),
        SCALATEST(
                "ScalaTest",
                "org\\.scalatest\\b",
                "org.scalatest:scalatest",
                "'org.scalatest:scalatest_{scala}:3.2.20'");

        private final String title;
        private final Pattern mention;
        private final String library;
        private final String suggestion;

        Api(String title, String mention, String library, String suggestion) {
            this.title = title;
            this.mention = Pattern.compile("(?:\\bimport\\s++(?:static\\s++)?|@|extends\\s++)(?:" + mention + ")");
            this.library = library;
            this.suggestion = suggestion;
        }

        boolean isIn(Environment environment) {
            return JunitPlatform.versionOf(library, environment) != null;
        }
    }

    private final Set<String> folders = new LinkedHashSet<>();
    /** The first file that uses each. */
    private final Map<Api, String> used = new EnumMap<>(Api.class);

    private boolean hasJava;
    private boolean hasScala;

    public JvmTests(Project project, Pipeline pipeline) throws IOException {
        addModule(project.folderOf(pipeline).resolve("src/test"));
        List<Text> listed = new ArrayList<>(pipeline.sources());
        // Where pipelines in these languages run the project's shared tests, the others need not.
        if (isJvm(pipeline) || project.pipelines().values().stream().noneMatch(JvmTests::isJvm)) {
            listed.addAll(project.sources());
        }
        for (Text text : listed) {
            Path folder = project.root().resolve(text.value()).normalize();
            addModule(folder.resolve("src/test"));
            addModule(folder.endsWith("main") ? folder.resolveSibling("test") : folder.resolve("test"));
        }
        for (String folder : folders) {
            try (Stream<Path> files = Files.walk(Path.of(folder), FileVisitOption.FOLLOW_LINKS)) {
                for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                    read(file, project.root().relativize(file).toString());
                }
            }
        }
    }

    public static boolean isJvm(Pipeline pipeline) {
        return pipeline.language() == Language.JAVA || pipeline.language() == Language.SCALA;
    }

    public boolean isEmpty() {
        return !hasJava && !hasScala;
    }

    public Message.Tree tree(TestFolder folder) {
        return new Message.Tree(
                "the tests of " + folder.pipeline(),
                List.copyOf(folders),
                folder.path().resolve("build").toString());
    }

    /** Those that are to run them. It is an error if a source names one that is not among the libraries. */
    public List<Framework> frameworks(Environment environment) {
        List<Diagnostic> missing = new ArrayList<>();
        used.forEach((api, file) -> {
            if (!api.isIn(environment)) {
                missing.add(Diagnostic.of(
                                TestError.NO_FRAMEWORK,
                                "this test uses " + api.title + ", which is not in [dev-dependencies]")
                        .at(new Location(file, 0))
                        .hint("stoker add --dev " + api.suggestion));
            }
        });
        StokerException.throwIfAny(missing);
        List<Framework> frameworks = new ArrayList<>();
        boolean otherEngine = hasJava && JunitPlatform.versionOf(JunitPlatform.ENGINE, environment) != null;
        if (namesJunit() || otherEngine) {
            frameworks.add(Framework.JUNIT);
        }
        if (hasScala && Api.SCALATEST.isIn(environment)) {
            frameworks.add(Framework.SCALATEST);
        }
        if (frameworks.isEmpty() && !isEmpty()) {
            throw Diagnostic.of(TestError.NO_FRAMEWORK, "there are test sources, but none uses JUnit or ScalaTest")
                    .note("in " + String.join(", ", folders))
                    .hint("stoker add --dev " + (hasScala ? Api.SCALATEST : Api.JUPITER).suggestion)
                    .exception();
        }
        return frameworks;
    }

    public boolean namesJunit() {
        return uses(Api.JUPITER) || uses(Api.JUNIT_4);
    }

    boolean uses(Api api) {
        return used.containsKey(api);
    }

    private void addModule(Path test) {
        for (String name : List.of("java", "scala", "resources")) {
            if (Files.isDirectory(test.resolve(name))) {
                folders.add(test.resolve(name).toString());
            }
        }
    }

    private void read(Path file, String name) throws IOException {
        if (!name.endsWith(".java") && !name.endsWith(".scala")) {
            return;
        }
        hasJava |= name.endsWith(".java");
        hasScala |= name.endsWith(".scala");
        String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\uFEFF", "");
        for (Api api : Api.values()) {
            if (!uses(api) && api.mention.matcher(text).find()) {
                used.put(api, name);
            }
        }
    }
}
