package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Packages that are published to a folder and over HTTP, and the projects that use them. */
class HubIT {
    @TempDir
    static Path folder;

    private static TestProject text;
    private static TestProject user;
    private static Path hub;

    @BeforeAll
    static void publishTwoPackages() throws Exception {
        hub = folder.resolve("hub");
        text = library("text-tools", "1.2.0", """
    sources = ["src"]
    [dependencies]
    guava = { maven = "com.google.guava:guava:33.4.0-jre", exclude = ["com.google.j2objc:*"] }
    avro = { maven = "org.apache.spark:spark-avro_{scala}:{spark}" }
    slugify = { pypi = "text-unidecode==1.3" }
    [functions]
    shout = "text.Words#shout"
    [params]
    rows = "src/texttools/rows"
    [pipelines.own]
    language = "sql"
    main = "own.sql"
    inputs.rows = { path = "{params.rows}/*.csv" }
    """)
                .file("functions/src/main/java/text/Words.java", """
    package text;

    public class Words {
      public static String shout(String word) {
        return com.google.common.base.Strings.lenientFormat("%s!", word);
      }
    }
    """)
                .file("functions/src/main/resources/words.txt", "kept")
                .file("functions/src/main/resources/client.pem", "-----BEGIN PRIVATE KEY-----")
                .file("src/texttools/rows/customers.csv", "name\nAda\n")
                .file("src/texttools/prod.env", "PASSWORD=1")
                .file("src/texttools/__init__.py", """
    from text_unidecode import unidecode


    def plain(word):
        return unidecode(word)
    """);
        text.stoker("publish", "--repository", hub.toString()).succeeds().says("Published");
        TestProject outer = library("outer", "1.0.0", "[functions]\nhex_of = \"java.lang.Integer#toHexString\"\n");
        outer.stoker("add", "hub:com.example:text-tools", "--repository", hub.toString())
                .succeeds()
                .says("1.2.0");
        outer.stoker("publish").succeeds();
        user = new TestProject(folder.resolve("user"));
    }

    @AfterAll
    static void stopDrivers() throws IOException {
        user.close();
    }

    private static TestProject library(String name, String version, String rest) throws IOException {
        return new TestProject(folder.resolve(name))
                .file(
                        "stoker.toml",
                        "[project]\ngroup = \"com.example\"\nname = \"%s\"\nversion = \"%s\"\nruntime = \"3.5.5\"\n%s"
                                .formatted(name, version, rest));
    }

    private static TestProject user(String runtime, String rest) throws IOException {
        Files.deleteIfExists(user.path("stoker.lock"));
        return user.manifest(runtime, "[repositories]\ncorp = \"" + hub.toUri() + "\"\n" + rest)
                .file("pipelines/query/query.sql", "select shout('hi') || hex_of(255) as said");
    }

    private static final String QUERY = "[pipelines.query]\nlanguage = \"sql\"\nmain = \"query.sql\"\n";
    private static final String SCRIPT = "[pipelines.script]\nlanguage = \"python\"\nmain = \"main.py\"\n";
    private static final String OUTER = "outer = { hub = \"com.example:outer:1.0.0\", repository = \"corp\" }\n";

    @Test
    void secretsAndDataAreNotPacked() throws Exception {
        Outcome listed = text.stoker("publish", "--dry-run")
                .succeeds()
                .says("client.pem looks like a secret", "prod.env looks like a secret");
        assertThat(listed.out())
                .contains("function shout", "file text/Words.class", "file words.txt", "python/texttools/__init__.py")
                .doesNotContain("client.pem", "prod.env", "customers.csv");
    }

    @Test
    void versionIsPublishedOnce() throws Exception {
        text.stoker("publish", "--repository", hub.toString()).exitsWith(2).says("already-published");
        library("draft", "1.0-SNAPSHOT", "[dependencies]\nown = { jar = \"own.jar\" }\n")
                .stoker("publish", "--dry-run")
                .exitsWith(2)
                .says("is a snapshot", "is a local jar");
    }

    @Test
    void libraryBoundToAnotherRepositoryStopsThePublishing() throws Exception {
        library("bound", "1.0.0", "[dependencies]\n" + OUTER)
                .stoker(
                        "publish",
                        "--repository",
                        hub.resolveSibling("elsewhere").toString())
                .exitsWith(2)
                .says("`outer` may come only from `corp`");
        assertThat(hub.resolveSibling("elsewhere")).doesNotExist();
    }

    @Test
    void sqlCallsTheFunctionsOfPackagesAtAnyDepth() throws Exception {
        user("3.5.5", QUERY).stoker("add", "hub:com.example:outer:1.0.0").succeeds();
        assertThat(user.stoker("run", "--locked", "--offline")
                        .succeeds()
                        .says("Repaired")
                        .out())
                .contains("hi!ff");
        assertThat(user.stoker("why", "guava").succeeds().out()).contains("com.example:text-tools:1.2.0  hub package");
        assertThat(user.read("stoker.lock")).doesNotContain("j2objc", "\"python\"");
        user.stoker("remove", "outer").succeeds();
        assertThat(user.read("stoker.lock")).doesNotContain("com.example");
    }

    @Test
    void placeholdersFollowTheUsersRuntime() throws Exception {
        user("4.3.0", "[dependencies]\n" + OUTER + QUERY).stoker("lock").succeeds();
        assertThat(user.read("stoker.lock")).contains("spark-avro_2.13:4.3.0").doesNotContain("_2.12");
    }

    @Test
    void pythonGetsModulesRequirementsAndFunctions() throws Exception {
        user("3.5.5", SCRIPT + "[pipelines.script.dependencies]\n" + OUTER).file("pipelines/script/main.py", """
    from pyspark.sql import SparkSession, functions as F
    from test_functions import shout
    from texttools import plain

    words = SparkSession.builder.getOrCreate().range(1).select(F.udf(plain)(F.lit("\\u00e9")).alias("word"))
    print(words.select(shout("word")).first()[0])
    """);
        user.stoker("run").succeeds().prints("e!");
        assertThat(user.read("pipelines/script/setup.py")).contains("text-unidecode==1.3");
        user.stoker("build", "--locked").succeeds();
        assertThat(user.read("dist/script-0.1.0.properties")).contains("ServiceExtensions");
        try (ZipFile wheel =
                new ZipFile(user.path("dist/script-0.1.0-py3-none-any.whl").toFile())) {
            assertThat(wheel.stream().map(ZipEntry::getName)).contains("texttools/__init__.py", "test_functions.jar");
        }
        user.file("pipelines/script/texttools.py", "")
                .stoker("check")
                .exitsWith(1)
                .says("Python module `texttools` is in both project `test`", "com.example:text-tools:1.2.0");
        Files.delete(user.path("pipelines/script/texttools.py"));
    }

    @Test
    void clashOfFunctionsNamesBothPackages() throws Exception {
        library("rival", "1", "[functions]\nSHOUT = \"java.lang.Integer#toOctalString\"\n")
                .stoker("publish", "--repository", hub.toString())
                .succeeds();
        user("3.5.5", "[dependencies]\nrival = { hub = \"com.example:rival:1\" }\n" + OUTER + QUERY)
                .stoker("check")
                .exitsWith(1)
                .says("name-clash", "com.example:rival:1", "com.example:text-tools:1.2.0");
    }

    @Test
    void scalaCodeIsRefusedOnAnotherScala() throws Exception {
        library("scaled", "1", "[functions]\ntwice = \"Scaled#twice\"\n")
                .file("functions/src/main/scala/Scaled.scala", "object Scaled { def twice(n: Int): Int = 2 * n }")
                .stoker("publish", "--repository", hub.toString())
                .succeeds();
        user("4.3.0", QUERY)
                .stoker("add", "hub:com.example:scaled:1")
                .exitsWith(2)
                .says("is built for Scala 2.12", "runs Scala 2.13");
    }

    @Test
    void versionThatDoesNotLinkIsNeitherChosenNorRun() throws Exception {
        for (String method : List.of("toString", "expr")) {
            library("columns", method.equals("expr") ? "2.0" : "1.0", """
    [dependencies]
    guava = { maven = "com.google.guava:guava:33.4.0-jre" }
    [functions]
    shown = "c.Shown#of"
    """)
                    .file("functions/src/main/java/c/Shown.java", """
    package c;

    public class Shown {
      public static String of(int n) {
        return com.google.common.base.Strings.lenientFormat("%%s", org.apache.spark.sql.functions.lit(n).%s());
      }
    }
    """.formatted(method))
                    .stoker("publish", "--repository", hub.toString())
                    .succeeds();
        }
        user("4.3.0", QUERY)
                .stoker("add", "hub:com.example:columns", "--repository", "corp")
                .succeeds()
                .says("Added com.example:columns:1.0");
        user.stoker("add", "hub:com.example:columns:2.0").succeeds();
        user.stoker("check").exitsWith(1).says("spark-version", "`com.example:columns:1.0` passes this check");
    }

    @Test
    void oneOfTwoPublishersAtOnceIsRefused() throws Exception {
        List<TestProject.Started> started = new ArrayList<>();
        for (String method : List.of("signum", "reverse")) {
            started.add(new TestProject(folder.resolve(method))
                    .manifest("3.5.5", "[functions]\nf = \"java.lang.Integer#" + method + "\"\n")
                    .start("publish", "--group", "race", "--repository", hub.toString()));
        }
        assertThat(List.of(
                        started.get(0).finish().status(),
                        started.get(1).finish().status()))
                .containsExactlyInAnyOrder(0, 2);
    }

    @Test
    void foreignArtifactsAreRefused() throws Exception {
        String manifest = "[dependencies]\nodd = { hub = \"com.example:odd:%s\", repository = \"corp\" }\n" + QUERY;
        forge("1", "", "a");
        user("3.5.5", manifest.formatted("1")).stoker("check").exitsWith(2).says("not-a-package");
        forge("2", "<stoker.package.format>2</stoker.package.format>", "b");
        user("3.5.5", manifest.formatted("2")).stoker("check").exitsWith(2).says("has format 2", "upgrade Stoker");
        forge("3", "<stoker.package.format>1</stoker.package.format>", "META-INF/stoker-package/../out.py");
        user("3.5.5", manifest.formatted("3")).stoker("check").exitsWith(1).says("outside its folder");
    }

    private static void forge(String version, String properties, String entry) throws IOException {
        Path place = Files.createDirectories(hub.resolve("com/example/odd/" + version));
        Files.writeString(
                place.resolve("odd-" + version + ".pom"),
                "<project><modelVersion>4.0.0</modelVersion><groupId>com.example</groupId><artifactId>odd</artifactId><version>%s</version><properties>%s</properties></project>"
                        .formatted(version, properties));
        try (ZipOutputStream jar =
                new ZipOutputStream(Files.newOutputStream(place.resolve("odd-" + version + ".jar")))) {
            jar.putNextEntry(new ZipEntry(entry));
        }
    }

    @Test
    void interruptedPublishOverHttpIsUnseenAndCanBeRetried() throws Exception {
        Map<String, byte[]> stored = new ConcurrentHashMap<>();
        AtomicBoolean takesPoms = new AtomicBoolean();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            byte[] sent = exchange.getRequestBody().readAllBytes();
            byte[] body = stored.get(path);
            if (!"Basic YWRhOnB3".equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
                exchange.sendResponseHeaders(401, -1);
            } else if (exchange.getRequestMethod().equals("PUT")) {
                boolean taken = takesPoms.get() || !path.endsWith(".pom");
                if (taken) {
                    stored.put(path, sent);
                }
                exchange.sendResponseHeaders(taken ? 201 : 400, -1);
            } else {
                exchange.sendResponseHeaders(body == null ? 404 : 200, body == null ? -1 : body.length);
                exchange.getResponseBody().write(body == null ? new byte[0] : body);
            }
            exchange.close();
        });
        server.start();
        try {
            String corp = "[repositories]\ncorp = \"http://127.0.0.1:"
                    + server.getAddress().getPort() + "/\"\n";
            String rest = corp + "[functions]\nbits = \"java.lang.Integer#bitCount\"\n";
            TestProject remote = library("remote", "1.0", rest);
            remote.stoker("publish").exitsWith(3).says("unauthorized");
            TestProject reader = new TestProject(folder.resolve("reader")).manifest("3.5.5", corp);
            Path cache = Path.of(
                            reader.stoker("runtime", "home", "3.5.5")
                                    .succeeds()
                                    .out()
                                    .strip(),
                            "../..")
                    .normalize();
            for (TestProject each : List.of(remote, reader)) {
                each.file(
                                "home/.m2/settings.xml",
                                "<settings><servers><server><id>corp</id><username>ada</username><password>pw</password></server></servers></settings>")
                        .variable("HOME", each.path("home").toString())
                        .variable("STOKER_CACHE_DIR", cache.toString());
            }
            remote.stoker("publish").exitsWith(3).says("HTTP 400");
            assertThat(stored).containsKey("/com/example/remote/1.0/remote-1.0.jar");
            reader.stoker("add", "hub:com.example:remote:1.0", "--repository", "corp")
                    .exitsWith(2)
                    .says("not found");
            takesPoms.set(true);
            assertThat(remote.stoker("publish", "--json").succeeds().jsonObject())
                    .containsEntry("coordinates", "com.example:remote:1.0");
            remote.stoker("publish").exitsWith(2).says("already-published");
            reader.stoker("add", "hub:com.example:remote:1.0", "--repository", "corp")
                    .succeeds();
            library("remote", "1.1", rest);
            remote.stoker("publish").succeeds();
            assertThat(reader.stoker("deps").succeeds().out()).contains("hub", "Update: 1.1");
            reader.stoker("update").succeeds();
            assertThat(reader.read("stoker.toml")).contains("hub = \"com.example:remote:1.1\"");
        } finally {
            server.stop(0);
        }
    }

    @Test
    @Tag("full")
    void devPackageReachesTestsAlone() throws Exception {
        user("3.5.5", "[dev-dependencies]\n" + OUTER + SCRIPT)
                .file("pipelines/script/main.py", "")
                .file(
                        "pipelines/script/test_plain.py",
                        "from texttools import plain\n\n\ndef test_plain():\n    assert plain('\\u00e9') == 'e'\n");
        user.stoker("test").succeeds();
        user.file("pipelines/script/main.py", "import texttools\n")
                .stoker("run")
                .exitsWith(1)
                .says("No module named 'texttools'");
    }
}
