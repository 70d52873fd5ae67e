package dev.stoker.maven;

import dev.stoker.protocol.Diagnostic;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.maven.artifact.repository.metadata.Snapshot;
import org.apache.maven.artifact.repository.metadata.Versioning;
import org.apache.maven.artifact.repository.metadata.io.xpp3.MetadataXpp3Reader;
import org.codehaus.plexus.util.xml.pull.XmlPullParserException;
import org.eclipse.aether.util.version.GenericVersionScheme;
import org.eclipse.aether.version.InvalidVersionSpecificationException;
import org.eclipse.aether.version.Version;
import org.eclipse.aether.version.VersionConstraint;
import org.jspecify.annotations.Nullable;

/** Turns a range or a snapshot into one exact version. */
final class Versions {
    private static final GenericVersionScheme SCHEME = new GenericVersionScheme();

    private Versions() {}

    /** @param preferred exact versions; the first that fits is taken without asking a repository */
    static Coordinates exact(
            Coordinates asked, List<String> preferred, Repositories repositories, @Nullable String only)
            throws IOException {
        if (asked.isRange()) {
            return asked.withVersion(inRange(asked, preferred, repositories, only));
        } else if (!asked.version().endsWith(Coordinates.SNAPSHOT)) {
            return asked;
        }
        for (String version : preferred) {
            if (asked.withVersion(version).baseVersion().equals(asked.version())) {
                return asked.withVersion(version);
            }
        }
        Versioning newest = repositories.findNewestSnapshot(asked, only);
        Snapshot snapshot = newest == null ? null : newest.getSnapshot();
        if (snapshot != null && snapshot.getTimestamp() != null) {
            String build = snapshot.getTimestamp() + "-" + snapshot.getBuildNumber();
            return asked.withVersion(asked.version().replace(Coordinates.SNAPSHOT, build));
        }
        return asked;
    }

    /** Orders the metadata of one snapshot version by the time of its last build, then by that build's number. */
    static int compareBuilds(Versioning left, Versioning right) {
        return Comparator.comparing(Versions::getBuildTime)
                .thenComparingInt(metadata -> metadata.getSnapshot() == null
                        ? 0
                        : metadata.getSnapshot().getBuildNumber())
                .compare(left, right);
    }

    /** Returns {@code yyyyMMddHHmmss} in UTC, or an empty string if {@code metadata} has no time. */
    private static String getBuildTime(Versioning metadata) {
        Snapshot snapshot = metadata.getSnapshot();
        return snapshot != null && snapshot.getTimestamp() != null
                ? snapshot.getTimestamp().replace(".", "")
                : Objects.requireNonNullElse(metadata.getLastUpdated(), "");
    }

    private static String inRange(
            Coordinates asked, List<String> preferred, Repositories repositories, @Nullable String only)
            throws IOException {
        VersionConstraint range = constraint(asked);
        if (!asked.version().contains(",")) {
            return asked.version().substring(1, asked.version().length() - 1);
        }
        for (String version : preferred) {
            if (range.containsVersion(parse(version))) {
                return version;
            }
        }
        List<String> published = new ArrayList<>();
        for (Path listing : repositories.listings(asked.moduleFolder(), only)) {
            published.addAll(read(listing, asked).getVersions());
        }
        return published.stream()
                .filter(version -> !version.endsWith(Coordinates.SNAPSHOT) && range.containsVersion(parse(version)))
                .max(Comparator.comparing(Versions::parse))
                .orElseThrow(() -> repositories.missing(asked, only).exception());
    }

    static Versioning read(Path listing, Coordinates subject) throws IOException {
        try (InputStream in = Files.newInputStream(listing)) {
            Versioning versioning = new MetadataXpp3Reader().read(in, false).getVersioning();
            return versioning == null ? new Versioning() : versioning;
        } catch (XmlPullParserException | EOFException malformed) {
            throw Diagnostic.of(MavenError.INVALID_POM, "the version list of `" + subject.module() + "` is malformed")
                    .hint("ask for an exact version")
                    .exception();
        }
    }

    static VersionConstraint constraint(Coordinates asked) {
        try {
            return SCHEME.parseVersionConstraint(asked.version());
        } catch (InvalidVersionSpecificationException invalid) {
            throw Diagnostic.of(MavenError.INVALID_COORDINATES, "invalid version range in `" + asked + "`")
                    .hint("write a range as [1.2,2) or [1.2,)")
                    .exception();
        }
    }

    static Version parse(String version) {
        try {
            return SCHEME.parseVersion(version);
        } catch (InvalidVersionSpecificationException impossible) {
            throw new IllegalStateException("any text is a version", impossible);
        }
    }
}
