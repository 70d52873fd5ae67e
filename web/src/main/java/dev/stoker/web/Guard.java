package dev.stoker.web;

import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stands before every request: the pages can run code, so only who has the token gets any, and no other site does. */
final class Guard {
    static final int MOST_BODY = 1_000_000;

    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
    private static final String BEARER = "Bearer ";
    private static final int SECRET_BYTES = 24;

    private final String token = secret();
    private final String csrf = secret();
    private final String host;

    Guard(String host) {
        this.host = host;
    }

    String token() {
        return token;
    }

    String csrf() {
        return csrf;
    }

    void check(Context context) {
        context.header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "same-origin")
                .header("Cross-Origin-Resource-Policy", "same-origin")
                .header("Cache-Control", "no-store");
        String authority = Objects.toString(context.header("Host"), "");
        boolean reads = List.of("GET", "HEAD").contains(context.req().getMethod());
        // Cookies ignore ports, so two servers on one machine would overwrite each other's.
        String cookie = "stoker-" + context.req().getLocalPort();
        boolean inAddress = reads && matches(token, context.queryParam("token"));
        if (!isOurs(authority)) {
            refuse(context, HttpStatus.FORBIDDEN, "This server does not answer to that host name.");
        } else if (!inAddress
                && !matches(token, context.cookie(cookie))
                && !matches(BEARER + token, context.header("Authorization"))) {
            context.header("WWW-Authenticate", "Bearer");
            refuse(context, HttpStatus.UNAUTHORIZED, "Open the address that `stoker serve` printed, with its token.");
        } else if (context.req().getContentLengthLong() > MOST_BODY) {
            refuse(context, HttpStatus.CONTENT_TOO_LARGE, "A form may have at most 1 MB.");
        } else if (!reads && !isFromOurPage(context, authority)) {
            refuse(context, HttpStatus.FORBIDDEN, "This form is not from this server's pages. Load the page again.");
        } else if (inAddress) {
            context.header("Set-Cookie", cookie + "=" + token + "; Path=/; HttpOnly; SameSite=Strict");
            // Only a browser says these. A script, which may keep no cookie, gets its page at once.
            if ("document".equals(context.header("Sec-Fetch-Dest"))
                    || context.header("Upgrade-Insecure-Requests") != null) {
                context.redirect(withoutToken(context), HttpStatus.SEE_OTHER);
                context.skipRemainingHandlers();
            }
        }
    }

    /** Another site can point a name of its own at this machine, but cannot serve its pages from a bare address of it. */
    private boolean isOurs(String authority) {
        String name = authority.replaceFirst(":\\d+$", "");
        return name.equalsIgnoreCase(host)
                || name.equalsIgnoreCase("localhost")
                || name.equals("127.0.0.1")
                || name.equals("[::1]")
                || name.equalsIgnoreCase("[" + host + "]")
                || (List.of("0.0.0.0", "::").contains(host) && name.matches("\\d+(\\.\\d+){3}|\\[[\\p{XDigit}:.]+]"));
    }

    private boolean isFromOurPage(Context context, String authority) {
        String origin = context.header("Origin");
        return (origin == null || origin.replaceFirst("^https?://", "").equalsIgnoreCase(authority))
                && context.isFormUrlencoded()
                && matches(csrf, context.formParam("csrf"));
    }

    private static String withoutToken(Context context) {
        String query = Arrays.stream(Objects.toString(context.queryString(), "").split("&"))
                .filter(pair -> !pair.startsWith("token="))
                .collect(Collectors.joining("&"));
        // A path that starts with two slashes would name another host.
        return context.path().replaceFirst("^[/\\\\]+", "/") + (query.isEmpty() ? "" : "?" + query);
    }

    private static void refuse(Context context, HttpStatus status, String why) {
        context.status(status).contentType("text/plain; charset=utf-8").result(why + "\n");
        context.skipRemainingHandlers();
    }

    private static boolean matches(String secret, @Nullable String given) {
        return given != null
                && MessageDigest.isEqual(
                        given.getBytes(StandardCharsets.UTF_8), secret.getBytes(StandardCharsets.UTF_8));
    }

    private static String secret() {
        byte[] bytes = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
