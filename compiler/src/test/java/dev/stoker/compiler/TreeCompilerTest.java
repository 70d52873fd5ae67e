package dev.stoker.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.protocol.Message;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TreeCompilerTest {
    @TempDir
    Path root;

    private final TreeCompiler compiler = new TreeCompiler();

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text);
    }

    private void main(String tree, String expression) throws IOException {
        write(
                tree + "/Main.java",
                "public class Main { public static Object get() throws Exception { return " + expression + "; } }");
    }

    private Message.Compiled compile(String... trees) {
        return compiler.compile(new Message.Compile(
                root.toString(),
                Stream.of(trees)
                        .map(tree -> new Message.Tree(
                                tree,
                                List.of(root.resolve(tree).toString()),
                                root.resolve("build/" + tree).toString()))
                        .toList(),
                List.of()));
    }

    /** What {@code Main.get()} gives, then how many files of each tree were compiled. */
    private String run(String... trees) throws Exception {
        Message.Compiled compiled = compile(trees);
        assertThat(compiled.errors()).isEmpty();
        List<URL> jars = new ArrayList<>();
        for (Message.Jar jar : compiled.jars()) {
            jars.add(Path.of(jar.path()).toUri().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(jars.toArray(new URL[0]), null)) {
            return loader.loadClass("Main").getMethod("get").invoke(null) + " "
                    + compiled.jars().stream().map(Message.Jar::compiled).toList();
        }
    }

    @Test
    void anEditedBodyCompilesOneFile() throws Exception {
        main("src", "p.Rate.get()");
        write("src/p/Rate.java", "package p; public class Rate { public static int get() { return 1; } }");
        assertThat(run("src")).isEqualTo("1 [2]");
        assertThat(run("src")).isEqualTo("1 [0]");
        write(
                "src/p/Rate.java",
                "package p; public class Rate { public static int get() { return two(); } private static int two() { return 2; } }");
        assertThat(run("src")).isEqualTo("2 [1]");
    }

    @Test
    void aChangedConstantReachesAllWhoInlineItAndNobodyElse() throws Exception {
        main("src", "Gross.RATE");
        write("src/Gross.java", "class Gross { static final int RATE = Net.RATE + 100; }");
        write("src/Net.java", "class Net { static final int RATE = 1; }");
        write("src/Other.java", "class Other {}");
        assertThat(run("src")).isEqualTo("101 [4]");
        write("src/Net.java", "class Net { static final int RATE = 2; }");
        assertThat(run("src")).isEqualTo("102 [3]");
    }

    @Test
    void aNewOverloadInASuperclassChangesWhatIsCalled() throws Exception {
        main("src", "new Child().name(1)");
        write("src/Child.java", "class Child extends Parent {}");
        write("src/Parent.java", "class Parent { String name(long x) { return \"long\"; } }");
        assertThat(run("src")).startsWith("long");
        write(
                "src/Parent.java",
                "class Parent { String name(long x) { return \"long\"; } String name(int x) { return \"int\"; } }");
        assertThat(run("src")).startsWith("int");
    }

    @Test
    void aNewClassShadowsOneOfTheJdks() throws Exception {
        main("src", "Math.abs(-1)");
        assertThat(run("src")).startsWith("1");
        write("src/Math.java", "class Math { static int abs(int x) { return 7; } }");
        assertThat(run("src")).startsWith("7");
    }

    @Test
    void aDeletedOrDoubledClassIsAnError() throws Exception {
        main("src", "new Gone() != null");
        write("src/Gone.java", "class Gone {}");
        run("src");
        write("src/Twin.java", "class Gone {}");
        assertThat(compile("src").errors().toString()).contains("duplicate class");
        Files.delete(root.resolve("src/Twin.java"));
        Files.delete(root.resolve("src/Gone.java"));
        assertThat(compile("src").errors().toString()).contains("cannot find symbol", "src/Main.java:1");
    }

    @Test
    void aLaterTreeFollowsOnlyTheSignaturesOfAnEarlierOne() throws Exception {
        main("own", "Shared.get() + Shared.N");
        String shared =
                "public class Shared { public static final int N = %d; public static int get() { return %d; } }";
        write("shared/Shared.java", shared.formatted(10, 1));
        assertThat(run("shared", "own")).isEqualTo("11 [1, 1]");
        write("shared/Shared.java", shared.formatted(10, 2));
        assertThat(run("shared", "own")).isEqualTo("12 [1, 0]");
        write("shared/Shared.java", shared.formatted(20, 2));
        assertThat(run("shared", "own")).isEqualTo("22 [1, 1]");
    }

    @Test
    void resourcesAreInTheJarAndWindowsFilesCompile() throws Exception {
        String source = """
                public class Main {
                    public static Object get() throws Exception {
                        return "é" + new String(Main.class.getResourceAsStream("/a/b.txt").readAllBytes());
                    }
                }
                """;
        write("src/Main.java", "\uFEFF" + source.replace("\n", "\r\n"));
        write("src/a/b.txt", "one");
        assertThat(run("src")).isEqualTo("éone [1]");
        write("src/a/b.txt", "three");
        assertThat(run("src")).isEqualTo("éthree [0]");
    }

    @Test
    void aDamagedJarIsMadeAgain() throws Exception {
        main("src", "1");
        Files.write(Path.of(compile("src").jars().get(0).path()), new byte[] {1, 2});
        assertThat(run("src")).isEqualTo("1 [1]");
    }

    @Test
    void compileTakesResourceReplacedWithEqualSizeAndMtime() throws Exception {
        main("src", "new String(Main.class.getResourceAsStream(\"/rate.txt\").readAllBytes())");
        for (String rate : List.of("19", "21")) {
            write("src/rate.txt", rate);
            Files.setLastModifiedTime(root.resolve("src/rate.txt"), FileTime.fromMillis(315_532_800_000L));
            assertThat(run("src")).startsWith(rate);
        }
    }
}
