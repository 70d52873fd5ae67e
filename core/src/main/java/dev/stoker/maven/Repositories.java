package dev.stoker.maven;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import dev.stoker.report.Spelling;
import dev.stoker.store.Archives;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import dev.stoker.store.Download;
import dev.stoker.store.Downloader;
import dev.stoker.store.Remote;
import dev.stoker.store.StoreError;
import dev.stoker.store.Tasks;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.maven.artifact.repository.metadata.Versioning;
import org.jspecify.annotations.Nullable;

/**
 * The repositories of one project, behind the cache. They are asked in order, and only "not found" moves on to the
 * next. Where a method takes {@code only}, that is the id of the one repository to ask, or null for all.
 */
public final class Repositories {
    private static final long MOST_TEXT_BYTES = 32L << 20;
    private static final long MOST_JAR_BYTES = 4L << 30;
    private static final Pattern SHA1 = Pattern.compile("\\b\\p{XDigit}{40}\\b");

    private final Cache cache;
    private final UserSettings settings;
    private final List<Source> sources;
    private final boolean offline;
    private final Downloader downloader;
    private final Map<String, Remote> routes = new ConcurrentHashMap<>();
    private final Tasks<Optional<Path>> texts = new Tasks<>();

    /** {@code declared} has the manifest's addresses, by id. */
    public Repositories(Cache cache, Map<String, Text> declared, boolean offline) throws IOException {
        this.cache = cache;
        this.settings = new UserSettings(cache);
        this.sources = Source.all(declared, settings);
        this.offline = offline || settings.offline();
        this.downloader = new Downloader(cache, settings.connector(), Downloader.Patience.USUAL);
    }

    /** Puts a jar whose content is known into the cache. Any other content is an error. */
    public void fetch(Jar jar, @Nullable String only, LongConsumer progress) throws IOException {
        fetch(jar, "jar", only, progress);
    }

    /** The same for a file of any kind. Returns where it is. */
    public Path fetch(Jar jar, String extension, @Nullable String only, LongConsumer progress) throws IOException {
        Coordinates coordinates = jar.coordinates();
        Diagnostic firstMismatch = null;
        for (Remote remote : remotes(only, source -> source.serves(coordinates))) {
            if (!canReach(remote)) {
                continue;
            }
            try (Download download = downloader.get(remote, coordinates.path(extension), MOST_JAR_BYTES, progress)) {
                if (download == null) {
                    continue;
                } else if (!download.sha256().equals(jar.sha256()) || download.size() != jar.size()) {
                    Diagnostic error = mismatch(
                                    coordinates, remote, "the jar that was locked", jar.sha256(), download.sha256())
                            .hint("ask the repository's owner why it changed; to accept it, delete stoker.lock");
                    if (!canChange(coordinates)) {
                        throw error.exception();
                    }
                    // Each repository can have another build of a snapshot under the same name.
                    firstMismatch = Objects.requireNonNullElse(firstMismatch, error);
                    continue;
                }
                return cache.add(download, jar.fileName());
            }
        }
        throw (firstMismatch != null ? firstMismatch : missing(coordinates, only)).exception();
    }

    /** Puts a jar that was never locked into the cache, or returns null if no repository has it. */
    public @Nullable Jar discover(Coordinates coordinates, @Nullable String only, LongConsumer progress)
            throws IOException {
        String path = coordinates.path("jar");
        for (Remote remote : orderRemotes(coordinates, only)) {
            Path note = cache.copyOf(remote, path + ".sha256");
            if (Files.exists(note) && !(canChange(coordinates) && canReach(remote))) {
                String sha256 = Files.readString(note);
                Jar jar = new Jar(
                        coordinates,
                        cache.jar(sha256, coordinates.fileName()).toFile().length(),
                        sha256);
                if (jar.isIn(cache) && Archives.isJar(jar.in(cache))) {
                    return jar;
                }
            }
            if (!canReach(remote)) {
                continue;
            }
            try (Download download = downloader.get(remote, path, MOST_JAR_BYTES, progress)) {
                if (download != null) {
                    verify(coordinates, remote, download);
                    cache.add(download, coordinates.fileName());
                    Aside.create(note, aside -> Files.writeString(aside, download.sha256()));
                    return new Jar(coordinates, download.size(), download.sha256());
                }
            }
        }
        return null;
    }

    private void verify(Coordinates coordinates, Remote remote, Download download) throws IOException {
        try (Download published = downloader.get(remote, coordinates.path("jar.sha1"), MOST_TEXT_BYTES, bytes -> {})) {
            Matcher hash = SHA1.matcher(
                    published == null ? "" : Files.readString(published.file(), StandardCharsets.ISO_8859_1));
            if (hash.find()) {
                String expected = hash.group().toLowerCase(Locale.ROOT);
                String actual = download.sha1();
                if (!expected.equals(actual)) {
                    throw mismatch(coordinates, remote, "its published SHA-1", expected, actual)
                            .hint("try again; if it stays so, tell the repository's owner")
                            .exception();
                }
            }
        }
        if (!Archives.isJar(download.file())) {
            throw Diagnostic.of(StoreError.BAD_RESPONSE, "`" + coordinates + "` in " + remote + " is not a jar")
                    .hint("check that this is the address of a Maven repository, and not of a login page")
                    .exception();
        }
    }

    private static Diagnostic mismatch(Coordinates jar, Remote remote, String what, String expected, String actual) {
        return Diagnostic.of(StoreError.HASH_MISMATCH, "`" + jar + "` in " + remote + " differs from " + what)
                .note("expected " + expected)
                .note("received " + actual);
    }

    /** The cached copy of a POM or a Gradle module file, or null if no repository has it. */
    @Nullable
    Path text(Coordinates coordinates, String extension, @Nullable String only) throws IOException {
        String path = coordinates.withoutClassifier().path(extension);
        for (Remote remote : orderRemotes(coordinates, only)) {
            Path file = copy(remote, path, canChange(coordinates));
            if (file != null) {
                return file;
            }
        }
        return null;
    }

    /** Fresh copies of the {@code maven-metadata.xml} in a folder, from each repository that has one. */
    List<Path> listings(String folder, @Nullable String only) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Remote remote : remotes(only, Source::releases)) {
            Path file = copy(remote, folder + "maven-metadata.xml", true);
            if (file != null) {
                files.add(file);
            }
        }
        return files;
    }

    /** Returns the metadata of {@code snapshot} from the repository with its newest build, or null if none serves snapshots. */
    @Nullable
    Versioning findNewestSnapshot(Coordinates snapshot, @Nullable String only) throws IOException {
        List<Remote> remotes = orderRemotes(snapshot, only);
        return remotes.isEmpty() ? null : readSnapshotMetadata(remotes.getFirst(), snapshot);
    }

    /** Returns the repositories to ask for {@code coordinates}. For a {@code -SNAPSHOT}, the newest build comes first. */
    private List<Remote> orderRemotes(Coordinates coordinates, @Nullable String only) throws IOException {
        List<Remote> remotes = remotes(only, source -> source.serves(coordinates));
        if (!canChange(coordinates) || remotes.size() < 2) {
            return remotes;
        }
        List<Map.Entry<Remote, Versioning>> builds = new ArrayList<>();
        for (Remote remote : remotes) {
            builds.add(Map.entry(remote, readSnapshotMetadata(remote, coordinates)));
        }
        builds.sort((left, right) -> Versions.compareBuilds(right.getValue(), left.getValue()));
        return builds.stream().map(Map.Entry::getKey).toList();
    }

    /** The result is empty if {@code remote} has no metadata for {@code snapshot}. */
    private Versioning readSnapshotMetadata(Remote remote, Coordinates snapshot) throws IOException {
        Path file = copy(remote, snapshot.versionFolder() + "maven-metadata.xml", true);
        if (file == null && "file".equals(remote.base().getScheme())) {
            // `mvn install` writes this name.
            file = copy(remote, snapshot.versionFolder() + "maven-metadata-local.xml", true);
        }
        return file == null ? new Versioning() : Versions.read(file, snapshot);
    }

    private @Nullable Path copy(Remote remote, String path, boolean refresh) throws IOException {
        Path file = cache.copyOf(remote, path);
        return texts.get(file.toString(), () -> {
                    boolean cached = file.toFile().length() > 0;
                    if (!canReach(remote) || (cached && !refresh)) {
                        return cached ? Optional.of(file) : Optional.empty();
                    }
                    try (Download download = downloader.get(remote, path, MOST_TEXT_BYTES, bytes -> {})) {
                        if (download == null) {
                            return Optional.empty();
                        }
                        Aside.rename(download.file(), file);
                        return Optional.of(file);
                    }
                })
                .orElse(null);
    }

    /** A snapshot without a timestamp is the one thing that a repository may replace. */
    private static boolean canChange(Coordinates coordinates) {
        return coordinates.version().endsWith(Coordinates.SNAPSHOT);
    }

    private boolean canReach(Remote remote) {
        return !offline || "file".equals(remote.base().getScheme());
    }

    /** Whether the absence of a file may say only that it was never downloaded. */
    public boolean isOffline() {
        return offline;
    }

    /** Says that something is in no repository or, offline, not in the cache. */
    public Diagnostic missing(Coordinates coordinates, @Nullable String only) {
        if (offline) {
            return Diagnostic.of(StoreError.OFFLINE, "`" + coordinates + "` is not in the cache, and Stoker is offline")
                    .hint(offlineHint());
        }
        Diagnostic missing = Diagnostic.of(MavenError.NOT_FOUND, "`" + coordinates + "` was not found");
        for (Remote remote : remotes(only, source -> source.serves(coordinates))) {
            missing = missing.note("not in repository " + remote);
        }
        return missing.hint("check the coordinates, or add the repository that has it to [repositories]");
    }

    private String offlineHint() {
        return settings.offline()
                ? "turn off <offline> in ~/.m2/settings.xml, and run `stoker sync`"
                : "run `stoker sync` once without --offline";
    }

    private List<Remote> remotes(@Nullable String only, Predicate<Source> suitable) {
        List<String> ids = sources.stream().map(Source::id).toList();
        if (only != null && !ids.contains(only)) {
            throw Diagnostic.of(MavenError.INVALID_REPOSITORY, "there is no repository `" + only + "`")
                    .hint(Spelling.hint(only, ids, "repositories"))
                    .exception();
        }
        // Several repositories may have one mirror, which is then asked once.
        Map<String, Remote> remotes = new LinkedHashMap<>();
        for (Source source : sources) {
            if (only == null ? suitable.test(source) : only.equals(source.id())) {
                Remote remote = routes.computeIfAbsent(source.id(), id -> settings.route(source));
                remotes.putIfAbsent(remote.base().toString(), remote);
            }
        }
        return List.copyOf(remotes.values());
    }

    /** Whether a manifest may list this address. */
    public static boolean accepts(String text) {
        URI address = Source.address(text);
        return address != null && Source.isAllowed(address);
    }

    public static boolean isCentral(String text) {
        return Source.central().address().equals(Source.address(text));
    }
}
