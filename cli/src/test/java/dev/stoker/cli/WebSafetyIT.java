package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.history.History;
import dev.stoker.history.Status;
import dev.stoker.history.Verdicts;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server as a script meets it: who gets an answer, and what is never served. No Spark runs here. */
class WebSafetyIT {
    private static final String PIPELINE = "[pipelines.job]\nlanguage = \"sql\"\nmain = \"job.sql\"\n";

    private static TestProject project;
    private static TestProject.Started server;
    private static URI address;
    private static String token;
    private static String bearer;

    @BeforeAll
    static void serve(@TempDir Path folder) throws Exception {
        project = new TestProject(folder)
                .manifest("3.5.5", "auto-upgrade = false\n" + PIPELINE)
                .file("secret.txt", "not for the browser");
        try (History history = History.open(project.path(""), Cache.locate(System.getenv()))) {
            for (int id = 1; id <= 60; id++) {
                History.Start start = new History.Start(
                        id % 2 == 0 ? "job" : "<i>odd", "3.5.5", null, Instant.EPOCH, Map.of(), Map.of());
                try (History.Entry entry = history.begin(start)) {
                    entry.finish(id % 4 == 0 ? Status.FAILED : Status.SUCCEEDED, false, 0, null);
                }
            }
        }
        server = project.start("serve", "--port", "0").awaitOutput("\n");
        address = URI.create(Files.readAllLines(server.out()).get(0));
        token = address.getQuery().substring("token=".length());
        bearer = "Authorization: Bearer " + token;
    }

    @AfterAll
    static void stop() throws Exception {
        server.process().destroy();
        server.process().waitFor();
    }

    /** The whole answer. Java's own client would neither send another Host nor leave a path as it is. */
    private static String send(String request, String body, String... headers) throws IOException {
        List<String> lines = new ArrayList<>(List.of(request + " HTTP/1.0"));
        lines.addAll(List.of(headers));
        if (lines.stream().noneMatch(line -> line.startsWith("Host:"))) {
            lines.add("Host: " + address.getAuthority());
        }
        if (lines.stream().noneMatch(line -> line.startsWith("Content-Length:"))) {
            lines.add("Content-Length: " + body.length());
        }
        lines.addAll(List.of("Content-Type: application/x-www-form-urlencoded", "", body));
        try (Socket socket = new Socket(address.getHost(), address.getPort())) {
            socket.setSoTimeout(60_000);
            socket.getOutputStream().write(String.join("\r\n", lines).getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static String get(String path) throws IOException {
        return send("GET " + path, "", bearer);
    }

    private static int status(String answer) {
        return Integer.parseInt(answer.split(" ", 3)[1]);
    }

    private static String hidden(String name) throws IOException {
        Matcher field =
                Pattern.compile("name=\"" + name + "\" value=\"(\\w+)\"").matcher(get("/settings"));
        assertThat(field.find()).isTrue();
        return name + "=" + field.group(1);
    }

    @Test
    void nothingIsServedWithoutTheToken() throws Exception {
        assertThat(address.getHost()).isEqualTo("127.0.0.1");
        for (String path :
                List.of("/", "/runs/1/log", "/assets/stoker.css", "/nowhere", "/?token=", "/?token=" + token + "0")) {
            assertThat(status(send("GET " + path, ""))).as(path).isEqualTo(401);
        }
        assertThat(status(send("POST /run?token=" + token, hidden("csrf")))).isEqualTo(401);
    }

    @Test
    void aScriptGetsItsPageAndABrowserLosesTheTokenFromItsAddress() throws Exception {
        String cookie = "stoker-" + address.getPort() + "=" + token;
        assertThat(send("GET /runs?token=" + token, ""))
                .contains("Job tracker", cookie + "; Path=/; HttpOnly; SameSite=Strict");
        assertThat(send("GET /runs?token=" + token + "&status=failed", "", "Sec-Fetch-Dest: document"))
                .contains("Location: /runs?status=failed\r\n");
        assertThat(status(send("GET /", "", "Cookie: " + cookie))).isEqualTo(200);
    }

    @Test
    void anotherHostNameIsRefused() throws Exception {
        assertThat(status(send("GET /", "", bearer, "Host: localhost.example:" + address.getPort())))
                .isEqualTo(403);
        assertThat(status(send("GET /", "", bearer, "Host: localhost:9000"))).isEqualTo(200);
    }

    @Test
    void aChangeNeedsTheFormsTokenAndOurOrigin() throws Exception {
        String pin = "until=2023-07-20&reason=audit&" + hidden("revision");
        String signed = pin + "&" + hidden("csrf");

        assertThat(status(send("POST /settings/pin", pin, bearer))).isEqualTo(403);
        assertThat(status(send("POST /settings/pin", signed, bearer, "Origin: http://127.0.0.1:1")))
                .isEqualTo(403);
        assertThat(status(send("POST /settings/pin", "", bearer, "Content-Length: 2000000")))
                .isEqualTo(413);
        assertThat(status(get("/settings/pin?" + signed))).isEqualTo(404);
        assertThat(project.read("stoker.toml")).doesNotContain("audit");

        assertThat(status(send("POST /settings/pin", signed, bearer, "Origin: http://" + address.getAuthority())))
                .isEqualTo(303);
        assertThat(status(send("POST /settings/unpin", signed, bearer))).isEqualTo(409);
        assertThat(project.read("stoker.toml")).contains("audit");
    }

    @Test
    void pagesAllowNoInlineCodeAndKeepNamesAsText() throws Exception {
        assertThat(get("/runs"))
                .contains("Content-Security-Policy: default-src 'none'", "frame-ancestors 'none'", "&lt;i&gt;odd")
                .doesNotContain("unsafe-", "<i>", "style=", "<script>");
    }

    @Test
    void noFileIsServedFromOutsideARunsFolder() throws Exception {
        Files.createSymbolicLink(project.path(".stoker/runs/1/log"), project.path("secret.txt"));
        assertThat(get("/runs/1") + get("/runs/1/log")).doesNotContain("not for the browser");

        for (String path : List.of(
                "/runs/../../secret.txt",
                "/runs/..%2F..%2Fsecret.txt/log",
                "/assets/..%2FSite.class",
                "/settings/templates/..%2Fsecret.txt")) {
            assertThat(status(get(path))).as(path).isBetween(400, 499);
        }
    }

    @Test
    void runsAreFilteredAndPaged() throws Exception {
        assertThat(get("/runs")).contains(">#60<", ">#11<", "before=11").doesNotContain(">#10<");
        assertThat(get("/runs?before=11")).contains(">#10<", ">#1<").doesNotContain(">#11<", "Older");
        assertThat(get("/runs?pipeline=job&status=succeeded")).contains(">#58<").doesNotContain(">#60<", ">#59<");
    }

    @Test
    void aLongLogIsPagedBothWaysWithoutLosingACharacter() throws Exception {
        String text = "a line\n".repeat(20_000) + "€😀".repeat(30_000) + "\nthe end\n";
        project.file(".stoker/runs/2/log", text);
        assertThat(get("/runs/2")).contains("the end", "Earlier").hasSizeLessThan(80_000);

        long size = Files.size(project.path(".stoker/runs/2/log"));
        String backwards = "";
        String forwards = "";
        for (int page = 0; page < 10; page++) {
            backwards = get("/runs/2/log?before=" + (size - bytes(backwards))).split("\r\n\r\n", 2)[1] + backwards;
            forwards += get("/runs/2/log?after=" + bytes(forwards)).split("\r\n\r\n", 2)[1];
        }
        assertThat(backwards).isEqualTo(text);
        assertThat(forwards).isEqualTo(text);
    }

    private static int bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }

    @Test
    void aBrokenManifestIsExplainedAndTheTrackerGoesOn() throws Exception {
        String manifest = project.read("stoker.toml");
        project.file("stoker.toml", "[project\n");
        try {
            assertThat(get("/")).contains("invalid TOML", "stoker.toml:1");
            assertThat(get("/runs")).contains(">#60<");
            assertThat(status(get("/runs/60/environment"))).isEqualTo(200);
        } finally {
            project.file("stoker.toml", manifest);
        }
    }

    @Test
    void aTrialThatComparedNothingIsNotOfferedForItsRows() throws Exception {
        Verdicts.add(
                project.path(""),
                "job",
                new Verdicts.Stored("", "3.5.5", "4.3.0", "stay", "it fails there", Instant.EPOCH, Map.of(), Map.of()));
        String manifest = project.read("stoker.toml");
        project.manifest("3.5.5", "auto-upgrade = false\n" + PIPELINE);
        try {
            assertThat(get("/runtimes")).contains("it fails there").doesNotContain("Repeat the trial");
        } finally {
            project.file("stoker.toml", manifest);
        }
    }

    @Test
    void aTakenPortIsAClearError() throws Exception {
        project.stoker("serve", "--port", Integer.toString(address.getPort()))
                .exitsWith(2)
                .says("cannot listen on port", "--port 0");
        project.stoker("serve", "--port", "70000").exitsWith(2).says("is not a port");
    }
}
