package dev.stoker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A Python package index on loopback. Each wheel has one module, whose {@code VERSION} is the wheel's. */
final class PackageIndex implements AutoCloseable {
    private final Map<String, byte[]> files = new ConcurrentHashMap<>();
    private final HttpServer server;

    PackageIndex() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                byte[] body = files.get(exchange.getRequestURI().getPath());
                boolean head = exchange.getRequestMethod().equals("HEAD");
                exchange.getResponseHeaders().add("Content-Type", "text/html");
                exchange.getResponseHeaders().add("Cache-Control", "no-store");
                exchange.sendResponseHeaders(body == null ? 404 : 200, body == null || head ? -1 : body.length);
                if (body != null && !head) {
                    exchange.getResponseBody().write(body);
                }
            }
        });
        server.start();
    }

    String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/simple";
    }

    /** {@code metadata} are further lines of its description, such as {@code Requires-Dist: other}. */
    PackageIndex wheel(String name, String version, String... metadata) throws IOException, NoSuchAlgorithmException {
        String module = name.replace('-', '_');
        String information = module + "-" + version + ".dist-info/";
        Map<String, String> entries = new TreeMap<>(Map.of(
                module + ".py",
                "VERSION = '" + version + "'\n",
                information + "METADATA",
                "Metadata-Version: 2.1\nName: " + name + "\nVersion: " + version + "\n" + String.join("\n", metadata),
                information + "WHEEL",
                "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
                information + "RECORD",
                ""));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> file : entries.entrySet()) {
                ZipEntry entry = new ZipEntry(file.getKey());
                entry.setTimeLocal(LocalDateTime.of(2020, 1, 1, 0, 0));
                zip.putNextEntry(entry);
                zip.write(file.getValue().getBytes(UTF_8));
            }
        }
        String file = module + "-" + version + "-py3-none-any.whl";
        String hash =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes.toByteArray()));
        String link = "<a href=\"/" + file + "#sha256=" + hash + "\">" + file + "</a>\n";
        files.put("/" + file, bytes.toByteArray());
        files.compute(
                "/simple/" + name + "/",
                (page, old) -> ((old == null ? "" : new String(old, UTF_8)) + link).getBytes(UTF_8));
        return this;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
