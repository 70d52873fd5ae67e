package dev.stoker.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.stoker.maven.Coordinates;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A Maven repository on loopback that can misbehave. It also answers as a proxy, for whatever host is named. */
public final class TestRepository implements AutoCloseable {
    public record Request(String path, Headers headers) {}

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Map<String, byte[]> files = new ConcurrentHashMap<>();
    private final Map<String, Queue<HttpHandler>> faults = new ConcurrentHashMap<>();
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private volatile HttpHandler usual = this::serve;

    public TestRepository() throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 64);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                requests.add(new Request(path(exchange), exchange.getRequestHeaders()));
                HttpHandler fault = faults.getOrDefault(path(exchange), new ConcurrentLinkedQueue<>())
                        .poll();
                (fault == null ? usual : fault).handle(exchange);
            }
        });
        server.start();
    }

    public URI address() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
    }

    public List<Request> requests() {
        return requests;
    }

    public List<String> paths() {
        return requests.stream().map(Request::path).toList();
    }

    public TestRepository file(String path, byte[] content) {
        files.put(path, content);
        return this;
    }

    public TestRepository file(String path, String content) {
        return file(path, content.getBytes(UTF_8));
    }

    /** Publishes a POM with {@code body} after its coordinates. */
    public TestRepository pom(String coordinates, String body) {
        Coordinates name = Coordinates.parse(coordinates);
        return file(
                path(coordinates, "pom"),
                "<project><modelVersion>4.0.0</modelVersion>"
                        + xml(name.withVersion(name.baseVersion()).toString()) + body + "</project>");
    }

    /** Publishes a jar that holds {@code text}, and its SHA-1. */
    public TestRepository jar(String coordinates, String text) throws IOException {
        byte[] jar = zip(text);
        file(
                path(coordinates, "jar.sha1"),
                HexFormat.of().formatHex(Sha256.digest("SHA-1").digest(jar)));
        return file(path(coordinates, "jar"), jar);
    }

    /** Publishes a jar, and a POM that depends on {@code needs}. */
    public TestRepository library(String coordinates, String... needs) throws IOException {
        return pom(coordinates, dependencies(needs)).jar(coordinates, coordinates);
    }

    /** Each is coordinates, and may go on with further elements: {@code a:b:1<scope>test</scope>}. */
    public static String dependencies(String... needs) {
        StringBuilder xml = new StringBuilder("<dependencies>");
        for (String need : needs) {
            int end = need.contains("<") ? need.indexOf('<') : need.length();
            xml.append("<dependency>" + xml(need.substring(0, end)) + need.substring(end) + "</dependency>");
        }
        return xml + "</dependencies>";
    }

    public static String xml(String coordinates) {
        Coordinates name = Coordinates.parse(coordinates);
        return "<groupId>" + name.group() + "</groupId><artifactId>" + name.artifact() + "</artifactId>"
                + (name.version().isEmpty() ? "" : "<version>" + name.version() + "</version>")
                + (name.classifier().isEmpty() ? "" : "<classifier>" + name.classifier() + "</classifier>");
    }

    public static String path(String coordinates, String extension) {
        Coordinates name = Coordinates.parse(coordinates);
        return name.group().replace('.', '/') + "/" + name.artifact() + "/" + name.baseVersion() + "/"
                + name.fileName().replaceFirst("jar$", extension);
    }

    public static byte[] zip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            ZipEntry entry = new ZipEntry("content.txt");
            entry.setTimeLocal(LocalDateTime.of(2020, 1, 1, 0, 0));
            zip.putNextEntry(entry);
            zip.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    /** Answers the next requests for a path with one fault each, and then as usual. */
    public void first(String path, HttpHandler... answers) {
        faults.put(path, new ConcurrentLinkedQueue<>(List.of(answers)));
    }

    public void always(HttpHandler answer) {
        usual = answer;
    }

    /** Serves only requests that carry a header. */
    public void require(String header, String value) {
        boolean proxy = header.startsWith("Proxy");
        HttpHandler refusal =
                status(proxy ? 407 : 401, proxy ? "Proxy-Authenticate" : "WWW-Authenticate", "Basic realm=\"test\"");
        always(exchange -> {
            if (value.equals(exchange.getRequestHeaders().getFirst(header))) {
                serve(exchange);
            } else {
                refusal.handle(exchange);
            }
        });
    }

    public static HttpHandler status(int status, String... header) {
        return exchange -> {
            if (header.length > 0) {
                exchange.getResponseHeaders().add(header[0], header[1]);
            }
            exchange.sendResponseHeaders(status, -1);
        };
    }

    /** Sends half of the file, and hangs up. */
    public void truncate(HttpExchange exchange) throws IOException {
        sendHalf(exchange);
        throw new IOException("hanging up");
    }

    /** Sends half of the file, and then nothing. */
    public void stall(HttpExchange exchange) throws IOException {
        sendHalf(exchange);
        try {
            closed.await();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void sendHalf(HttpExchange exchange) throws IOException {
        byte[] content = files.get(path(exchange));
        exchange.sendResponseHeaders(200, content.length);
        exchange.getResponseBody().write(content, 0, content.length / 2);
        exchange.getResponseBody().flush();
    }

    public void serve(HttpExchange exchange) throws IOException {
        byte[] content = files.get(path(exchange));
        exchange.sendResponseHeaders(content == null ? 404 : 200, content == null ? -1 : content.length);
        if (content != null) {
            exchange.getResponseBody().write(content);
        }
    }

    private static String path(HttpExchange exchange) {
        return exchange.getRequestURI().getPath().substring(1);
    }

    @Override
    public void close() {
        closed.countDown();
        server.stop(0);
        threads.shutdownNow();
    }
}
