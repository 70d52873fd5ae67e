package dev.stoker.maven;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Lease;
import dev.stoker.protocol.Text;
import dev.stoker.report.Spelling;
import dev.stoker.store.Archives;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import dev.stoker.store.Download;
import dev.stoker.store.Downloader;
import dev.stoker.store.Remote;
import dev.stoker.store.Sha256;
import dev.stoker.store.StoreError;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.maven.artifact.repository.metadata.Metadata;
import org.apache.maven.artifact.repository.metadata.Versioning;
import org.apache.maven.artifact.repository.metadata.io.xpp3.MetadataXpp3Writer;
import org.jspecify.annotations.Nullable;

/**
 * Puts one release into a repository. A release exists once its POM does, so that arrives after the jar. No
 * whole jar and no POM is ever replaced.
 */
public final class Deployment {
    private static final long MOST_BYTES = 4L << 30;
    private static final int LISTING_ATTEMPTS = 5;
    private static final List<String> CHECKSUMS = List.of("SHA-1", "MD5");

    private final Cache cache;
    private final Remote remote;
    private final Downloader downloader;
    private final Coordinates release;
    private final boolean offline;

    /** {@code id} is one of {@code declared}, or of the repositories in the user's settings. */
    public Deployment(Cache cache, Map<String, Text> declared, String id, Coordinates release, boolean offline)
            throws IOException {
        UserSettings settings = new UserSettings(cache);
        List<Source> sources = Source.all(declared, settings);
        this.cache = cache;
        this.release = release;
        this.remote = settings.direct(sources.stream()
                .filter(source -> source.id().equals(id))
                .findFirst()
                .orElseThrow(() -> Diagnostic.of(MavenError.INVALID_REPOSITORY, "there is no repository `" + id + "`")
                        .note("a folder that does not exist yet is written with a slash, as in ./" + id)
                        .hint(Spelling.hint(id, sources.stream().map(Source::id).toList(), "repositories"))
                        .exception()));
        this.downloader = new Downloader(cache, settings.connector(), Downloader.Patience.USUAL);
        this.offline = offline || settings.offline();
    }

    public URI address() {
        return remote.base();
    }

    /** It also completes a deployment of the same files that was interrupted. */
    public void perform(Path jar, Path pom) throws IOException {
        if (offline && !isFolder()) {
            throw Diagnostic.of(
                            StoreError.OFFLINE, "repository " + remote + " cannot be reached, since Stoker is offline")
                    .hint("publish without --offline, and without <offline> in ~/.m2/settings.xml")
                    .exception();
        } else if (!isFolder()) {
            deploy(jar, pom);
            return;
        }
        Path module = Files.createDirectories(local(release.moduleFolder()));
        Lease turn = Lease.acquire(module.toRealPath().resolve(".publish.lease"), () -> {});
        try (turn) {
            deploy(jar, pom);
        }
    }

    private void deploy(Path jar, Path pom) throws IOException {
        if (listing().getVersions().contains(release.version())) {
            throw taken().exception();
        }
        try (Download present = get(release.path("pom"))) {
            if (present != null && !present.sha256().equals(Sha256.of(pom))) {
                throw taken().exception();
            }
        }
        create(release.path("jar"), jar);
        create(release.path("pom"), pom);
        list();
    }

    /** The jar is the claim on the version: of two publishers with different jars, one alone gets past it. */
    private void create(String path, Path file) throws IOException {
        String sha256 = Sha256.of(file);
        try (Download present = get(path)) {
            // A server may keep the part of an upload that reached it.
            boolean torn = present != null && path.endsWith(".jar") && !Archives.isJar(present.file());
            if (present == null || torn) {
                put(path, file, torn);
            }
        }
        try (Download stored = get(path)) {
            if (stored == null) {
                throw Diagnostic.of(StoreError.BAD_RESPONSE, "repository " + remote + " did not keep " + path)
                        .hint("check that it is a repository for releases, and that you may write to it")
                        .exception();
            } else if (!stored.sha256().equals(sha256)) {
                throw taken().note(path
                                + " is there with other content, from a publish that is under way or was interrupted")
                        .exception();
            }
        }
        putChecksums(path, file);
    }

    /** Another version's publisher may write the list between our reading and writing it, so it is read again. */
    private void list() throws IOException {
        for (int attempt = 0; attempt < LISTING_ATTEMPTS; attempt++) {
            Versioning versioning = listing();
            if (versioning.getVersions().contains(release.version())) {
                return;
            }
            versioning.addVersion(release.version());
            versioning.getVersions().sort(Releases::compare);
            versioning.setRelease(versioning.getVersions().getLast());
            versioning.setLatest(versioning.getRelease());
            versioning.setLastUpdated(DateTimeFormatter.ofPattern("yyyyMMddHHmmss", Locale.ROOT)
                    .format(Instant.now().atOffset(ZoneOffset.UTC)));
            Metadata metadata = new Metadata();
            metadata.setGroupId(release.group());
            metadata.setArtifactId(release.artifact());
            metadata.setVersioning(versioning);
            StringWriter text = new StringWriter();
            new MetadataXpp3Writer().write(text, metadata);
            putText(listingPath(), text.toString(), true);
        }
        throw Diagnostic.of(
                        StoreError.BAD_RESPONSE,
                        "repository " + remote + " has `" + release + "`, but does not list it")
                .hint("publish again to have it listed")
                .exception();
    }

    private String listingPath() {
        return release.moduleFolder() + "maven-metadata.xml";
    }

    private Versioning listing() throws IOException {
        try (Download listing = get(listingPath())) {
            return listing == null ? new Versioning() : Versions.read(listing.file(), release);
        }
    }

    private void putChecksums(String path, Path file) throws IOException {
        for (String algorithm : CHECKSUMS) {
            putText(
                    path + "." + algorithm.replace("-", "").toLowerCase(Locale.ROOT),
                    Sha256.hash(Sha256.digest(algorithm), file),
                    false);
        }
    }

    /** A checksum that is there already stays if it is right, since a server may refuse any file twice. */
    private void putText(String path, String text, boolean isListing) throws IOException {
        Path file = Files.writeString(Aside.name(cache.scratch(), "upload"), text);
        try (Download present = isListing ? null : get(path)) {
            if (present == null || !present.sha256().equals(Sha256.of(text))) {
                put(path, file, true);
            }
            if (isListing) {
                putChecksums(path, file);
            }
        } finally {
            Files.delete(file);
        }
    }

    private void put(String path, Path file, boolean replace) throws IOException {
        if (isFolder()) {
            Aside.write(local(path), Files.readAllBytes(file));
        } else {
            downloader.put(remote, path, file, replace);
        }
    }

    private @Nullable Download get(String path) throws IOException {
        return downloader.get(remote, path, MOST_BYTES, bytes -> {});
    }

    private boolean isFolder() {
        return "file".equals(remote.base().getScheme());
    }

    private Path local(String path) {
        return Path.of(remote.base()).resolve(path);
    }

    private Diagnostic taken() {
        return Diagnostic.of(
                        MavenError.ALREADY_PUBLISHED, "`" + release + "` is already published in repository " + remote)
                .hint("a version never changes: raise `version` under [project]");
    }
}
