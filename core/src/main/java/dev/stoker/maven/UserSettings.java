package dev.stoker.maven;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.store.Cache;
import dev.stoker.store.Connector;
import dev.stoker.store.Remote;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.commons.text.StringSubstitutor;
import org.apache.maven.settings.Mirror;
import org.apache.maven.settings.Profile;
import org.apache.maven.settings.Proxy;
import org.apache.maven.settings.Repository;
import org.apache.maven.settings.RepositoryPolicy;
import org.apache.maven.settings.Server;
import org.apache.maven.settings.Settings;
import org.apache.maven.settings.building.DefaultSettingsBuilderFactory;
import org.apache.maven.settings.building.DefaultSettingsBuildingRequest;
import org.apache.maven.settings.building.SettingsBuildingException;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.util.repository.DefaultMirrorSelector;
import org.jspecify.annotations.Nullable;
import org.sonatype.plexus.components.cipher.DefaultPlexusCipher;
import org.sonatype.plexus.components.sec.dispatcher.DefaultSecDispatcher;
import org.sonatype.plexus.components.sec.dispatcher.SecDispatcherException;

/** The user's {@code ~/.m2/settings.xml}. */
final class UserSettings {
    private final Path file;
    private final Settings settings;

    UserSettings(Cache cache) {
        this.file = cache.userHome().resolve(".m2").resolve("settings.xml");
        this.settings = Files.exists(file) ? read(file, cache) : new Settings();
    }

    private static Settings read(Path file, Cache cache) {
        Properties properties = new Properties();
        properties.setProperty("user.home", cache.userHome().toString());
        cache.environment().forEach((name, value) -> properties.setProperty("env." + name, value));
        try {
            return new DefaultSettingsBuilderFactory()
                    .newInstance()
                    .build(new DefaultSettingsBuildingRequest()
                            .setUserSettingsFile(file.toFile())
                            .setSystemProperties(properties))
                    .getEffectiveSettings();
        } catch (SettingsBuildingException invalid) {
            // The parser's message quotes the text around the fault, which may be a password.
            int line = invalid.getProblems().isEmpty()
                    ? 0
                    : invalid.getProblems().get(0).getLineNumber();
            throw Diagnostic.of(MavenError.INVALID_SETTINGS, "the Maven settings are not valid")
                    .at(new Location(file.toString(), Math.max(0, line)))
                    .hint("mend the file; `mvn validate` says what is wrong with it")
                    .exception();
        }
    }

    boolean offline() {
        return settings.isOffline();
    }

    /** The repositories of the active profiles. As in Maven, a later profile comes first. */
    List<Source> repositories() {
        List<Source> sources = new ArrayList<>();
        for (Profile profile : settings.getProfiles()) {
            boolean byDefault =
                    profile.getActivation() != null && profile.getActivation().isActiveByDefault();
            if (byDefault || settings.getActiveProfiles().contains(profile.getId())) {
                sources.addAll(
                        0,
                        profile.getRepositories().stream()
                                .map(repository -> source(repository, profile))
                                .toList());
            }
        }
        return sources;
    }

    private Source source(Repository repository, Profile profile) {
        String url = StringSubstitutor.replace(String.valueOf(repository.getUrl()), profile.getProperties());
        return new Source(
                repository.getId(),
                address(url, "repository `" + repository.getId() + "`"),
                enabled(repository.getReleases()),
                enabled(repository.getSnapshots()),
                true);
    }

    private static boolean enabled(@Nullable RepositoryPolicy policy) {
        return policy == null || policy.isEnabled();
    }

    /** Where requests for a repository go: to its mirror if it has one, with the credentials of whichever it is. */
    Remote route(Source source) {
        DefaultMirrorSelector mirrors = new DefaultMirrorSelector();
        for (Mirror mirror : settings.getMirrors()) {
            mirrors.add(
                    mirror.getId(),
                    mirror.getUrl(),
                    mirror.getLayout(),
                    false,
                    mirror.isBlocked(),
                    mirror.getMirrorOf(),
                    mirror.getMirrorOfLayouts());
        }
        RemoteRepository mirror = mirrors.getMirror(new RemoteRepository.Builder(
                        source.id(), "default", source.address().toString())
                .build());
        if (mirror == null) {
            return remote(source.id(), source.address(), source.trusted());
        } else if (mirror.isBlocked()) {
            throw problem("mirror `" + mirror.getId() + "` blocks repository `" + source.id() + "`")
                    .hint("give the repository a mirror that is not blocked")
                    .exception();
        }
        return remote(mirror.getId(), address(mirror.getUrl(), "mirror `" + mirror.getId() + "`"), true);
    }

    /** Whether the settings give this id to a mirror on another host. Its credentials are then for that host. */
    boolean namesAnotherHost(String id, URI address) {
        return settings.getMirrors().stream()
                .anyMatch(mirror -> id.equals(mirror.getId())
                        && !Remote.sameOrigin(address, address(mirror.getUrl(), "mirror `" + id + "`")));
    }

    /** A repository itself, since a mirror serves downloads alone. */
    Remote direct(Source source) {
        return remote(source.id(), source.address(), source.trusted());
    }

    private Remote remote(String id, URI address, boolean trusted) {
        Map<String, String> headers = new LinkedHashMap<>();
        URI base = address;
        if (address.getUserInfo() != null) {
            headers.put("Authorization", basic(address.getUserInfo()));
            base = URI.create(address.toString().replace(address.getRawUserInfo() + "@", ""));
        }
        Server server = trusted ? settings.getServer(id) : null;
        if (server != null) {
            if (server.getUsername() != null) {
                String password = decrypt(server.getPassword());
                headers.put("Authorization", basic(server.getUsername() + ":" + password));
            }
            if (server.getConfiguration() instanceof Xpp3Dom configuration
                    && configuration.getChild("httpHeaders") != null) {
                for (Xpp3Dom property : configuration.getChild("httpHeaders").getChildren()) {
                    headers.put(headerPart(property, "name", id), headerPart(property, "value", id));
                }
            }
        }
        return new Remote(id, base, headers);
    }

    private String headerPart(Xpp3Dom property, String part, String server) {
        Xpp3Dom child = property.getChild(part);
        String text = child == null || child.getValue() == null
                ? ""
                : child.getValue().strip();
        if (text.isEmpty() || text.chars().anyMatch(Character::isISOControl)) {
            throw problem("a header of server `" + server + "` has no valid <" + part + ">")
                    .hint("give each <property> a <name> and a <value> of one line")
                    .exception();
        }
        return text;
    }

    private static String basic(String credentials) {
        return "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(StandardCharsets.UTF_8));
    }

    Connector connector() {
        Proxies proxies = new Proxies();
        for (Proxy proxy : settings.getProxies()) {
            if (proxy.isActive()) {
                proxies.add(proxy, decrypt(proxy.getPassword()));
            }
        }
        return proxies;
    }

    private String decrypt(@Nullable String password) {
        if (password == null || !password.contains("{")) {
            return Objects.requireNonNullElse(password, "");
        }
        Path security = file.resolveSibling("settings-security.xml");
        try {
            return new DefaultSecDispatcher(new DefaultPlexusCipher(), Map.of(), security.toString()).decrypt(password);
        } catch (SecDispatcherException | IllegalArgumentException notEncrypted) {
            // As in Maven, it is then taken as it stands: a plain password may have braces.
            return password;
        }
    }

    private URI address(String text, String owner) {
        URI address = Source.address(text);
        if (address == null) {
            throw problem("the <url> of " + owner + " is not valid")
                    .hint("write an https:, http: or file: address")
                    .exception();
        }
        return address;
    }

    private Diagnostic problem(String message) {
        return Diagnostic.of(MavenError.INVALID_SETTINGS, message).at(new Location(file.toString(), 0));
    }
}
