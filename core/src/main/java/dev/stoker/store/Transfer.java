package dev.stoker.store;

import dev.stoker.protocol.Diagnostic;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The request for one file: what each answer means, and where a redirect may lead. */
record Transfer(Remote remote, String path, Connector connector, Duration silence) {
    private static final int MOST_REDIRECTS = 10;

    /** A failure that another attempt may not meet. */
    static final class Setback extends Exception {
        private static final long serialVersionUID = 1;

        private final int status;
        private final Duration retryAfter;

        Setback(String message) {
            this(message, 0, Duration.ZERO);
        }

        Setback(String message, int status, Duration retryAfter) {
            super(message);
            this.status = status;
            this.retryAfter = retryAfter;
        }

        int status() {
            return status;
        }

        Duration retryAfter() {
            return retryAfter;
        }
    }

    /** @param length -1 when it is not known */
    private record Body(InputStream stream, long length) {}

    /** Makes one attempt. It returns null if there is no such file, and leaves {@code file} only on success. */
    @Nullable
    Download into(Path file, long mostBytes, LongConsumer progress) throws IOException, Setback {
        Body body = open();
        if (body == null) {
            return null;
        }
        MessageDigest digest = Sha256.digest("SHA-256");
        long size = 0;
        boolean whole = false;
        try (InputStream in = body.stream();
                OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
            byte[] buffer = new byte[1 << 16];
            for (int count = read(in, buffer); count > 0; count = read(in, buffer)) {
                size += count;
                progress.accept(count);
                if (Math.max(size, body.length()) > mostBytes) {
                    throw bad("sends more than " + (mostBytes >> 20) + " MiB").exception();
                }
                digest.update(buffer, 0, count);
                out.write(buffer, 0, count);
            }
            if (size < body.length()) {
                throw new Setback("the download ended after " + size + " of " + body.length() + " bytes");
            }
            whole = true;
        } finally {
            if (!whole) {
                progress.accept(-size);
                Files.deleteIfExists(file);
            }
        }
        return new Download(file, size, HexFormat.of().formatHex(digest.digest()));
    }

    private int read(InputStream in, byte[] buffer) throws Setback {
        try {
            return in.readNBytes(buffer, 0, buffer.length);
        } catch (IOException failure) {
            throw setback(failure);
        }
    }

    private @Nullable Body open() throws Setback {
        URI address = remote.address(path);
        try {
            if ("file".equals(address.getScheme())) {
                Path file = Path.of(address);
                return Files.isRegularFile(file) ? new Body(Files.newInputStream(file), -1) : null;
            }
            for (int hop = 0; hop <= MOST_REDIRECTS; hop++) {
                HttpURLConnection connection = request(address);
                int status = connection.getResponseCode();
                if (status == 200) {
                    return new Body(connection.getInputStream(), connection.getContentLengthLong());
                }
                release(connection, status);
                String location = connection.getHeaderField("Location");
                if (status == 404) {
                    return null;
                } else if (status == 408 || status == 429 || status >= 500) {
                    throw new Setback("the answer is HTTP " + status, status, retryAfter(connection));
                } else if (status / 100 != 3 || location == null) {
                    throw refusal(status).exception();
                }
                address = redirect(address, location);
            }
        } catch (IOException failure) {
            throw setback(failure);
        }
        throw bad("redirects more than " + MOST_REDIRECTS + " times").exception();
    }

    /**
     * Sends the file. A redirect is not followed, so it and the credentials go to the repository's own host alone.
     *
     * @return false if it was not to {@code replace} a file, and the server says that there is one
     */
    boolean put(Path file, boolean replace) throws Setback {
        try {
            HttpURLConnection connection = request(remote.address(path));
            connection.setRequestMethod("PUT");
            connection.setRequestProperty("Content-Type", "application/octet-stream");
            if (!replace) {
                connection.setRequestProperty("If-None-Match", "*");
            }
            connection.setDoOutput(true);
            try (OutputStream out = connection.getOutputStream()) {
                Files.copy(file, out);
            }
            int status = connection.getResponseCode();
            release(connection, status);
            if (status / 100 == 2) {
                return true;
            } else if (!replace && (status == 409 || status == 412)) {
                return false;
            } else if (status == 408 || status == 429 || status >= 500) {
                throw new Setback("the answer is HTTP " + status, status, retryAfter(connection));
            }
            throw refusal(status).exception();
        } catch (IOException failure) {
            throw setback(failure);
        }
    }

    private HttpURLConnection request(URI address) throws IOException {
        HttpURLConnection connection = connector.open(address);
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) silence.toMillis());
        connection.setReadTimeout((int) silence.toMillis());
        connection.setRequestProperty("User-Agent", "Stoker");
        connection.setRequestProperty("Accept", "*/*");
        if (Remote.sameOrigin(address, remote.base())) {
            remote.headers().forEach(connection::setRequestProperty);
        }
        return connection;
    }

    /** Closing the body lets the next request use the connection. */
    private static void release(HttpURLConnection connection, int status) throws IOException {
        InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream();
        if (body != null) {
            body.close();
        }
    }

    /** No message repeats the target, which often holds a signature. */
    private URI redirect(URI from, String location) {
        URI target;
        try {
            target = from.resolve(location);
        } catch (IllegalArgumentException malformed) {
            throw bad("redirects to a malformed address").exception();
        }
        String scheme = target.getScheme();
        if (target.getHost() == null
                || !("https".equals(scheme) || from.getScheme().equals(scheme))) {
            throw bad("redirects to an address that is not HTTPS").exception();
        }
        return target;
    }

    private static Duration retryAfter(HttpURLConnection connection) {
        long seconds = connection.getHeaderFieldLong("Retry-After", -1);
        return seconds >= 0
                ? Duration.ofSeconds(seconds)
                : Duration.ofMillis(
                        Math.max(0, connection.getHeaderFieldDate("Retry-After", 0) - System.currentTimeMillis()));
    }

    private Setback setback(IOException failure) {
        if (failure instanceof SocketTimeoutException) {
            return new Setback("nothing arrived for " + silence.toSeconds() + " seconds");
        } else if (failure instanceof UnknownHostException) {
            return new Setback("the host " + failure.getMessage() + " is unknown");
        }
        return new Setback(failure.getMessage() == null ? failure.toString() : failure.getMessage());
    }

    private Diagnostic refusal(int status) {
        if (status == 407) {
            return Diagnostic.of(StoreError.UNAUTHORIZED, "the proxy to repository " + remote + " answers HTTP 407")
                    .hint("check the user name and password of the <proxy> in ~/.m2/settings.xml");
        } else if (status == 401 || status == 403) {
            return Diagnostic.of(StoreError.UNAUTHORIZED, "repository " + remote + " refuses access: HTTP " + status)
                    .hint((remote.headers().isEmpty() ? "put credentials in a" : "check the credentials of the")
                            + " <server> with <id>" + remote.id() + "</id> in ~/.m2/settings.xml");
        }
        return bad("answers HTTP " + status);
    }

    private Diagnostic bad(String behaviour) {
        return Diagnostic.of(StoreError.BAD_RESPONSE, "repository " + remote + " " + behaviour + " for " + path)
                .hint("check that this is the address of a Maven repository");
    }
}
