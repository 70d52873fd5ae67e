package dev.stoker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A Maven repository on loopback, kept in memory, that takes its time over each body so that a kill can fall inside one. */
final class SlowRepository implements AutoCloseable {

    private static final int CHUNK = 32 << 10;

    final Map<String, byte[]> files = new ConcurrentHashMap<>();

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    SlowRepository() throws IOException {
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                String path = exchange.getRequestURI().getPath();
                byte[] body = files.get(path);
                pause();
                if (exchange.getRequestMethod().equals("PUT")) {
                    files.put(path, exchange.getRequestBody().readAllBytes());
                    exchange.sendResponseHeaders(201, -1);
                } else if (body == null || exchange.getRequestMethod().equals("HEAD")) {
                    exchange.sendResponseHeaders(body == null ? 404 : 200, -1);
                } else {
                    exchange.sendResponseHeaders(200, body.length);
                    for (int at = 0; at < body.length; at += CHUNK) {
                        exchange.getResponseBody().write(body, at, Math.min(CHUNK, body.length - at));
                        pause();
                    }
                }
            }
        });
        server.start();
    }

    /** The {@code [repositories]} table that calls it {@code slow}. */
    String table() {
        return "[repositories]\nslow = \"http://127.0.0.1:"
                + server.getAddress().getPort() + "/\"\n";
    }

    /** Serves {@code org.drill:NAME:1}, a jar with so many bytes that do not compress, and returns its manifest entry. */
    String library(String name, int size, String... needs) throws IOException {
        byte[] noise = new byte[size];
        new Random(name.hashCode()).nextBytes(noise);
        return library(name, Map.of(name + ".bin", noise), needs);
    }

    String library(String name, Map<String, byte[]> entries, String... needs) throws IOException {
        ByteArrayOutputStream jar = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(jar)) {
            for (Map.Entry<String, byte[]> content : entries.entrySet()) {
                ZipEntry entry = new ZipEntry(content.getKey());
                entry.setTime(0);
                zip.putNextEntry(entry);
                zip.write(content.getValue());
            }
        }
        String coordinates = "<groupId>org.drill</groupId><artifactId>%s</artifactId><version>1</version>";
        String dependencies = Stream.of(needs)
                .map(need -> "<dependency>" + coordinates.formatted(need) + "</dependency>")
                .collect(Collectors.joining());
        String base = "/org/drill/%1$s/1/%1$s-1".formatted(name);
        files.put(base + ".jar", jar.toByteArray());
        files.put(
                base + ".pom",
                "<project><modelVersion>4.0.0</modelVersion>%s<dependencies>%s</dependencies></project>"
                        .formatted(coordinates.formatted(name), dependencies)
                        .getBytes(UTF_8));
        return "%1$s = { maven = \"org.drill:%1$s:1\", repository = \"slow\" }\n".formatted(name);
    }

    private static void pause() {
        LockSupport.parkNanos(5_000_000);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
