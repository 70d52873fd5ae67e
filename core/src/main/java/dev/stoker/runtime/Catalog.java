package dev.stoker.runtime;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.report.Spelling;
import dev.stoker.store.Cache;
import dev.stoker.store.Resource;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The runtimes that Stoker knows. Each one's jars are read when it is first asked for. */
public final class Catalog {
    static final String INDEX = "index.txt";

    private static final Catalog BUILT_IN = new Catalog(index(), null);

    private final Map<String, Release> releases = new LinkedHashMap<>();
    private final @Nullable AddedRuntimes added;
    private final Map<String, SparkRuntime> read = new HashMap<>();

    private Catalog(List<Release> known, @Nullable AddedRuntimes added) {
        this.added = added;
        List<Release> ordered = new ArrayList<>(known);
        Collections.sort(ordered);
        for (Release release : ordered) {
            releases.put(release.id(), release);
        }
    }

    public static Catalog of(List<SparkRuntime> runtimes) {
        Catalog catalog = new Catalog(
                runtimes.stream()
                        .map(each -> new Release(each.id(), each.spark(), LocalDate.EPOCH, Release.Origin.BUILT_IN))
                        .toList(),
                null);
        runtimes.forEach(runtime -> catalog.read.put(runtime.id(), runtime));
        return catalog;
    }

    /** The runtimes of the user whose cache this is. A built-in one wins over one that was added under its id. */
    public static Catalog of(Cache cache) {
        AddedRuntimes added = new AddedRuntimes(cache);
        List<Release> known = BUILT_IN.releases();
        for (Release release : added.releases()) {
            if (!BUILT_IN.has(release.id())) {
                known.add(release);
            }
        }
        return new Catalog(known, added);
    }

    public static Catalog builtIn() {
        return BUILT_IN;
    }

    /** Oldest first, by Spark version. */
    public List<SparkRuntime> all() {
        return releases.keySet().stream().map(id -> get(id, null)).toList();
    }

    /** In the same order. No list of jars is read. */
    public List<Release> releases() {
        return new ArrayList<>(releases.values());
    }

    /** The same without those of vendors, which are only ever chosen by name. */
    public List<SparkRuntime> apache() {
        return releases().stream()
                .filter(Release::isApache)
                .map(release -> get(release.id(), null))
                .toList();
    }

    public boolean has(String id) {
        return releases.containsKey(id);
    }

    /** If there is none with this id, the error points at {@code where}. */
    public Release release(String id, @Nullable Location where) {
        Release release = releases.get(id);
        if (release == null) {
            throw (added != null && added.has(id) ? AddedRuntimes.unreadable(id) : unknown(id))
                    .at(where)
                    .exception();
        }
        return release;
    }

    /** The runtime with this id. If there is none, the error points at {@code where}. */
    public synchronized SparkRuntime get(String id, @Nullable Location where) {
        boolean builtIn = release(id, where).origin() == Release.Origin.BUILT_IN;
        SparkRuntime runtime = read.get(id);
        if (runtime == null) {
            if (added == null) {
                runtime = Listing.read(Resource.text(Catalog.class, id + ".txt"));
            } else {
                runtime = builtIn ? BUILT_IN.get(id, where) : added.read(id);
            }
            read.put(id, runtime);
        }
        return runtime;
    }

    /** The built-in runtime that says most about another Spark: the newest of its minor release, or of an earlier one. */
    static SparkRuntime relativeOf(String spark) {
        Release relative = null;
        for (Release release : BUILT_IN.releases()) {
            if (Release.compare(Release.line(release.spark()), Release.line(spark)) <= 0) {
                relative = release;
            }
        }
        if (relative == null) {
            throw Diagnostic.of(RuntimeError.UNSUPPORTED_SPARK, "Stoker does not run Spark " + spark)
                    .hint("use Spark " + Release.line(BUILT_IN.releases().get(0).spark()) + " or newer")
                    .exception();
        }
        return BUILT_IN.get(relative.id(), null);
    }

    private Diagnostic unknown(String id) {
        return Diagnostic.of(RuntimeError.UNKNOWN_RUNTIME, "there is no runtime `" + id + "`")
                .note("the runtimes are " + String.join(", ", releases.keySet()))
                .note(
                        Release.isVersion(id)
                                ? "if it is a release of Apache's, `stoker runtime add " + id + "` adds it"
                                : "if it is a vendor's or your company's, `stoker runtime add --from SPARK_HOME --name "
                                        + id + "` adds it")
                .hint(Spelling.hint(id, nearest(id), "runtimes"));
    }

    /** The newest of the same minor release, if there is one: spelling alone would take 3.5.6 for 3.5.1. */
    private List<String> nearest(String typed) {
        List<String> line = releases.values().stream()
                .filter(release -> (typed + ".").startsWith(Release.line(release.spark()) + "."))
                .map(Release::id)
                .toList();
        return line.isEmpty() ? List.copyOf(releases.keySet()) : List.of(line.getLast());
    }

    private static List<Release> index() {
        List<Release> releases = new ArrayList<>();
        for (String line : Resource.text(Catalog.class, INDEX).replace("\r", "").split("\n")) {
            String[] words = line.split(" ");
            releases.add(new Release(words[0], words[0], Listing.date(words[1]), Release.Origin.BUILT_IN));
        }
        return releases;
    }
}
