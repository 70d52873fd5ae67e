package dev.stoker.runtime;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.Releases;
import dev.stoker.maven.Repositories;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which of Apache's releases are worth adding to a catalog. Each costs some 400 MB, so old ones are not. */
public final class Discovery {
    /** Every release since 3.2 is published for this Scala. */
    private static final Coordinates CORE = new Coordinates("org.apache.spark", "spark-core_2.13", "0", "");

    private Discovery() {}

    /** The stable releases that the repositories list. */
    public static List<String> published(Repositories repositories) throws IOException {
        return Releases.of(CORE, repositories, null).stream()
                .filter(Release::isVersion)
                .toList();
    }

    /**
     * Oldest first, the last patch of each minor release that is the catalog's newest, a later one or one in use,
     * where the catalog has nothing as new of that minor release.
     */
    public static List<String> news(List<String> published, Catalog catalog, Collection<String> linesInUse) {
        Map<String, String> known = new HashMap<>();
        String newest = "0.0.0";
        for (Release release : catalog.releases()) {
            if (release.isApache()) {
                newest = release.spark();
                known.put(Release.line(newest), newest);
            }
        }
        Map<String, String> last = new HashMap<>();
        for (String version : published) {
            String line = Release.line(version);
            if ((linesInUse.contains(line) || Release.compare(version, newest) > 0)
                    && Release.compare(version, last.getOrDefault(line, known.getOrDefault(line, "0"))) > 0) {
                last.put(line, version);
            }
        }
        return last.values().stream().sorted(Release::compare).toList();
    }
}
