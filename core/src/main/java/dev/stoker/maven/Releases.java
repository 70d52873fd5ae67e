package dev.stoker.maven;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The stable versions that repositories list for a library. */
public final class Releases {
    private static final Pattern UNSTABLE =
            Pattern.compile("(?i).*(snapshot|alpha|beta|preview|[-._\\d](rc|cr|m|ea)[-.]?\\d*($|[-._])).*");

    private static final int NEIGHBOURS = 3;

    private Releases() {}

    /** The newest first. {@code only} is the id of the one repository to ask, or null for all. */
    public static List<String> of(Coordinates library, Repositories repositories, @Nullable String only)
            throws IOException {
        return all(library, repositories, only).stream()
                .filter(version -> !UNSTABLE.matcher(version).matches())
                .toList();
    }

    /** In Maven's order. */
    public static int compare(String version, String other) {
        return Versions.parse(version).compareTo(Versions.parse(other));
    }

    /** The listed versions on either side of one that is not listed, the newest first. */
    public static List<String> near(Coordinates absent, Repositories repositories, @Nullable String only)
            throws IOException {
        List<String> all = all(absent, repositories, only);
        int newer = (int) all.stream()
                .filter(version -> compare(version, absent.version()) > 0)
                .count();
        return all.subList(Math.max(0, newer - NEIGHBOURS), Math.min(all.size(), newer + NEIGHBOURS));
    }

    private static List<String> all(Coordinates library, Repositories repositories, @Nullable String only)
            throws IOException {
        List<String> versions = new ArrayList<>();
        for (Path listing : repositories.listings(library.moduleFolder(), only)) {
            versions.addAll(Versions.read(listing, library).getVersions());
        }
        return versions.stream()
                .distinct()
                .sorted(Comparator.comparing(Versions::parse).reversed())
                .toList();
    }
}
