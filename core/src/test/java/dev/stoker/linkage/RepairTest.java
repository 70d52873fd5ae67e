package dev.stoker.linkage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RepairTest extends Scene {
    private static final String JSON = "x:json:2";

    private Content oldJson;
    private Content newJson;
    private Content spark;

    private Content json(int version, String more) throws IOException {
        return compile(
                "package x.json; public class Node { public int version() { return " + version + "; } " + more + " }");
    }

    @BeforeEach
    void shipSparkWithItsJson() throws IOException {
        oldJson = ship("x:json:1", json(1, ""));
        newJson = json(2, "public int added() { return 22; }");
        spark = ship("org.apache.spark:spark-sql:3.5.5", compile(List.of(oldJson), """
                package org.apache.spark;
                public class Api {
                    public static int show(x.json.Node node) { return node.version(); }
                    public static int plain() { return 0; }
                }"""));
    }

    @Test
    void aLibraryGetsItsOwnCopyEvenIfTheRuntimesWouldLink() throws Exception {
        depend(JSON, newJson);
        Linked linked = link("return new x.json.Node().version();");
        assertThat(run(linked)).isEqualTo("2");
        assertThat(linked.repaired().is(JSON, Repair.Kind.RELOCATED)).isTrue();
        assertThat(run(link("return new x.json.Node().added();"))).isEqualTo("22");
    }

    @Test
    void aLibraryThatCollidesWithNothingIsLeftAsItIs() throws Exception {
        depend(JSON, newJson);
        depend("y:other:1", compile("package y; public class Other {}"));
        Repaired repaired = repair();
        assertThat(repaired.environment().libraries().get(1))
                .isEqualTo(repaired.published().libraries().get(1));
    }

    @Test
    void aLibraryWhoseTypesCrossSparksApiKeepsTheRuntimesCopyWhileAnotherHasItsOwn() throws Exception {
        bring(JSON, newJson);
        depend("y:connector:1", compile(List.of(newJson, spark), """
                package y;
                public class Connector { public static int go() { return org.apache.spark.Api.show(new x.json.Node()); } }"""), JSON);
        depend("z:csv:1", compile(List.of(newJson), """
                package z;
                public class Csv { public static int go() { return new x.json.Node().added(); } }"""), JSON);
        Linked linked = link("return y.Connector.go() + \" \" + z.Csv.go();");
        assertThat(run(linked)).isEqualTo("1 22");
        assertThat(linked.repaired().is("y:connector:1", Repair.Kind.RUNTIME_COPY))
                .isTrue();
    }

    @Test
    void codeThatHandsALibrarysObjectsToSparkTakesThatLibraryWithIt() throws Exception {
        bring(JSON, newJson);
        depend("z:csv:1", compile(List.of(newJson), """
                package z;
                public class Csv { public static x.json.Node read() { return new x.json.Node(); } }"""), JSON);
        assertThat(run(link("return z.Csv.read().version();"))).isEqualTo("2");
        assertThat(run(link("return org.apache.spark.Api.show(z.Csv.read());"))).isEqualTo("1");
        assertThat(run(link("return z.Csv.read().added();"))).isEqualTo("22");
    }

    @Test
    void codeThatMustKeepTheRuntimesCopyIsCheckedAgainstIt() throws Exception {
        depend(JSON, newJson);
        Linked linked = link("var node = new x.json.Node(); return org.apache.spark.Api.show(node) + node.added();");
        assertThat(refusal(linked, LinkError.MISSING_MEMBER).message()).contains("x.json.Node.added()", JSON);
    }

    @Test
    void servicesResourcesAndNamesInStringsFollowButOtherStringsStay() throws Exception {
        depend(
                JSON,
                compile(
                                """
                package x.json;
                public class Node {
                    public static String all() throws Exception {
                        var loader = Node.class.getClassLoader();
                        var settings = new java.util.Properties();
                        settings.load(Node.class.getResourceAsStream("data/settings.properties"));
                        return java.util.ServiceLoader.load(Node.class, loader).findFirst().get()
                                + " " + (Class.forName("x.json.spi.Fast").getSuperclass() == Node.class)
                                + " " + (Class.forName(settings.getProperty("class")) == Node.class)
                                + " " + new String(loader.getResourceAsStream("x/json/version.txt").readAllBytes())
                                + " x.json.debug";
                    }
                }""",
                                "package x.json.spi; public class Fast extends x.json.Node { public String toString() { return \"fast\"; } }")
                        .with("META-INF/services/x.json.Node", "# providers\r\nx.json.spi.Fast\r\n")
                        .with("x/json/data/settings.properties", "class=x.json.Node")
                        .with("x/json/version.txt", "two"));
        assertThat(run(link("return x.json.Node.all();"))).isEqualTo("fast true true two x.json.debug");
    }

    @Test
    void aRelocatedJarStaysMultiReleaseAndLosesItsSignature() throws Exception {
        depend(
                JSON,
                newJson.with("META-INF/versions/11/", json(11, ""))
                        .with("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\nMulti-Release: true\n")
                        .with("META-INF/OWNER.SF", "")
                        .with("META-INF/OWNER.RSA", ""));
        Linked linked = link("return new x.json.Node().version();");
        assertThat(run(linked)).isEqualTo("11");
        try (ZipFile jar = new ZipFile(
                linked.repaired().environment().libraries().get(0).file().toFile())) {
            assertThat(jar.stream()).noneMatch(entry -> entry.getName().contains("OWNER"));
        }
    }

    @Test
    void aSerializedLambdaOverRelocatedTypesComesBack() throws Exception {
        depend(JSON, newJson);
        assertThat(run(link("""
                var bytes = new java.io.ByteArrayOutputStream();
                new java.io.ObjectOutputStream(bytes).writeObject((Task) x.json.Node::added);
                var in = new java.io.ObjectInputStream(new java.io.ByteArrayInputStream(bytes.toByteArray()));
                return ((Task) in.readObject()).on(new x.json.Node());""", "interface Task extends java.io.Serializable { int on(x.json.Node node); }")))
                .isEqualTo("22");
    }

    @Test
    void aRepairIsMadeOnceAndAgainIfItsJarIsDeleted() throws Exception {
        depend(JSON, newJson);
        Path jar = repair().environment().libraries().get(0).file();
        byte[] bytes = Files.readAllBytes(jar);
        assertThat(jar.toFile().setLastModified(1000)).isTrue();
        repair();
        assertThat(jar.toFile().lastModified()).isEqualTo(1000);
        Files.delete(jar);
        repair();
        assertThat(jar).hasBinaryContent(bytes);
    }

    private Content zip(String members) throws IOException {
        return compile("package n; public class Zip { static native void raw(); " + members + " }")
                .with("linux/libzip.so", "code");
    }

    private void shipNativeCode() throws IOException {
        Content old = ship("n:zip:1", zip("public static int old() { return 1; }"));
        ship(
                "org.apache.spark:spark-core:3.5.5",
                compile(List.of(old), "package org.apache.spark.io; class Codec { int go() { return n.Zip.old(); } }"));
    }

    @Test
    void nativeCodeGoesFirstIfSparkStillLinks() throws Exception {
        shipNativeCode();
        depend("n:zip:2", zip("public static int old() { return 2; } public static int added() { return 3; }"));
        Linked linked = link("return n.Zip.added() + n.Zip.class.getName();");
        assertThat(run(linked)).isEqualTo("3n.Zip");
        assertThat(linked.repaired().is("n:zip:2", Repair.Kind.LOADED_FIRST)).isTrue();
    }

    @Test
    void nativeCodeThatWouldBreakSparkIsRefusedWhereItIsNeeded() throws Exception {
        shipNativeCode();
        Content zip = bring("n:zip:2", zip("public static int added() { return 3; }"));
        depend(
                "y:packer:1",
                compile(
                        List.of(zip),
                        "package y; public class Packer { public static int go() { return n.Zip.added(); } }"),
                "n:zip:2");
        Linked linked = link("return y.Packer.go();");
        assertThat(refusal(linked, LinkError.MISSING_MEMBER).message()).contains("n.Zip.added()", "n:zip:2");
        assertThat(linked.repaired().repairs().get(0).reason())
                .contains("org.apache.spark.io.Codec uses int n.Zip.old()");
    }

    @Test
    void nativeCodeThatNobodyNeedsDoesNotReplaceSparks() throws Exception {
        shipNativeCode();
        Content zip = bring("n:zip:0", zip("public static int old() { return 0; }"));
        depend(
                "y:packer:1",
                compile(
                        List.of(zip),
                        "package y; public class Packer { public static int go() { return n.Zip.old(); } }"),
                "n:zip:0");
        assertThat(run(link("return y.Packer.go();"))).isEqualTo("1");
    }
}
