package dev.stoker.store;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;

/**
 * A place to download from.
 *
 * @param id the name under which the user's settings give its credentials
 * @param base ends in a slash, and holds no password
 * @param headers credentials; they are sent to the scheme, host and port of {@code base} alone
 */
public record Remote(String id, URI base, Map<String, String> headers) {

    URI address(String path) {
        try {
            return URI.create(base + new URI(null, null, path, null).toASCIIString());
        } catch (URISyntaxException invalid) {
            throw new IllegalArgumentException("not a relative path: " + path, invalid);
        }
    }

    /** Whether two addresses have the same scheme, host and port. */
    public static boolean sameOrigin(URI one, URI other) {
        return origin(one).equals(origin(other));
    }

    private static String origin(URI address) {
        int usual = "https".equalsIgnoreCase(address.getScheme()) ? 443 : 80;
        int port = address.getPort() < 0 ? usual : address.getPort();
        return (address.getScheme() + "://" + address.getHost() + ":" + port).toLowerCase(Locale.ROOT);
    }

    /** Leaves out the headers. */
    @Override
    public String toString() {
        return "`" + id + "` (" + base + ")";
    }
}
