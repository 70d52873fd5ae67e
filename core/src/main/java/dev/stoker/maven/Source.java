package dev.stoker.maven;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.store.Remote;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.maven.model.interpolation.ModelInterpolator;
import org.jspecify.annotations.Nullable;

/**
 * A repository as it is declared, before any mirror.
 *
 * @param trusted whether the credentials that the user keeps under its id are meant for its address
 */
record Source(String id, URI address, boolean releases, boolean snapshots, boolean trusted) {

    /** All repositories, in the order in which they are asked: the manifest's, the settings', then Central. */
    static List<Source> all(Map<String, Text> declared, UserSettings settings) {
        Map<String, Source> users = new LinkedHashMap<>();
        settings.repositories().forEach(source -> users.putIfAbsent(source.id(), source));
        Source central = central();
        users.putIfAbsent(central.id(), central);

        Map<String, Source> all = new LinkedHashMap<>();
        List<Diagnostic> problems = new ArrayList<>();
        declared.forEach((id, text) -> {
            URI address = address(text.value());
            if (address == null || !isAllowed(address)) {
                problems.add(refusal(id, address).at(text.location()));
                return;
            }
            Source known = users.get(id);
            boolean trusted = (known == null || Remote.sameOrigin(known.address(), address))
                    && !settings.namesAnotherHost(id, address);
            all.put(id, new Source(id, address, true, true, trusted));
        });
        StokerException.throwIfAny(problems);
        users.forEach(all::putIfAbsent);
        return List.copyOf(all.values());
    }

    static boolean isAllowed(URI address) {
        return address.getUserInfo() == null && !isExposed(address);
    }

    static Source central() {
        URI address = address(ModelInterpolator.DEFAULT_MAVEN_REPO_CENTRAL_URL);
        return new Source("central", Objects.requireNonNull(address), true, false, true);
    }

    private static boolean isExposed(URI address) {
        return "http".equals(address.getScheme())
                && !List.of("localhost", "127.0.0.1", "[::1]").contains(address.getHost());
    }

    /** It does not repeat the address, which may hold a password. */
    private static Diagnostic refusal(String id, @Nullable URI address) {
        String subject = "the address of repository `" + id + "`";
        if (address == null) {
            return Diagnostic.of(MavenError.INVALID_REPOSITORY, subject + " is not valid")
                    .hint("write it as https://repo.example.com/maven or file:///path/to/folder");
        } else if (address.getUserInfo() != null) {
            return Diagnostic.of(MavenError.INVALID_REPOSITORY, subject + " holds credentials")
                    .hint("move them to a <server> with <id>" + id + "</id> in ~/.m2/settings.xml");
        }
        return Diagnostic.of(MavenError.INVALID_REPOSITORY, subject + " is plain HTTP, so its jars could be swapped")
                .hint("write https:; if the server has only HTTP, also make that its <mirror> in ~/.m2/settings.xml");
    }

    /** The address with a final slash, or null if no repository can be there. */
    static @Nullable URI address(String text) {
        try {
            String trimmed = text.strip();
            URI address = new URI(trimmed.endsWith("/") ? trimmed : trimmed + "/");
            String scheme = String.valueOf(address.getScheme());
            boolean valid = scheme.equals("file")
                    ? !address.isOpaque() && address.getAuthority() == null
                    : (scheme.equals("https") || scheme.equals("http"))
                            && address.getHost() != null
                            && address.getPort() <= 65535;
            return valid && address.getQuery() == null && address.getFragment() == null ? address : null;
        } catch (URISyntaxException invalid) {
            return null;
        }
    }

    boolean serves(Coordinates coordinates) {
        return coordinates.isSnapshot() ? snapshots : releases;
    }
}
