package dev.stoker.runtime;

import dev.stoker.maven.Jar;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The runtimes that a user has added, each a folder with a {@link Listing}. They lie outside the cache, which may be
 * deleted at any time, and one that no repository serves has its jars there too.
 */
public final class AddedRuntimes {
    private static final String LISTING = "runtime.txt";

    private final Cache cache;
    private final Path folder;

    public AddedRuntimes(Cache cache) {
        this.cache = cache;
        this.folder = dataFolder(cache).resolve("runtimes");
    }

    private static Path dataFolder(Cache cache) {
        Map<String, String> variables = cache.environment();
        String chosen = variables.getOrDefault("STOKER_DATA_DIR", "");
        if (!chosen.isEmpty()) {
            return Path.of(chosen).toAbsolutePath();
        } else if (System.getProperty("os.name").startsWith("Mac")) {
            return cache.userHome().resolve("Library/Application Support/stoker");
        }
        Path named = Path.of(variables.getOrDefault("XDG_DATA_HOME", ""));
        return (named.isAbsolute() ? named : cache.userHome().resolve(".local/share")).resolve("stoker");
    }

    /** Whether this is safe as a folder's name and as one word of a listing. */
    static boolean isId(String id) {
        return id.matches("[A-Za-z0-9][A-Za-z0-9_.+-]{0,63}");
    }

    public boolean has(String id) {
        return isId(id) && Files.isDirectory(folder.resolve(id));
    }

    List<Release> releases() {
        List<Release> releases = new ArrayList<>();
        String[] ids = folder.toFile().list();
        for (String id : ids == null ? new String[0] : ids) {
            try (BufferedReader lines =
                    Files.newBufferedReader(folder.resolve(id).resolve(LISTING))) {
                Release release = Listing.release(lines);
                if (release.id().equals(id)) {
                    releases.add(release);
                }
            } catch (IOException | RuntimeException unreadable) {
                // Only a command that asks for this runtime fails, and it says why.
            }
        }
        return releases;
    }

    SparkRuntime read(String id) {
        try {
            SparkRuntime runtime =
                    Listing.read(Files.readString(folder.resolve(id).resolve(LISTING)));
            if (runtime.digest().equals(Listing.digest(runtime.jars()))) {
                return runtime;
            }
        } catch (IOException | RuntimeException damaged) {
            throw unreadable(id).note(String.valueOf(damaged.getMessage())).exception();
        }
        throw unreadable(id).exception();
    }

    static Diagnostic unreadable(String id) {
        return Diagnostic.of(
                        RuntimeError.DAMAGED_RUNTIME, "runtime `" + id + "` is damaged, or was added by a newer Stoker")
                .hint("use that Stoker, or run `stoker runtime remove " + id + "` and add it again");
    }

    /** Stores a runtime whose jars are in the cache. It appears whole or not at all. */
    public Release add(SparkRuntime runtime, Release.Origin origin) throws IOException {
        Release release = new Release(
                runtime.id(), runtime.spark(), BuildInfo.of(runtime, cache).date(), origin);
        Aside.create(folder.resolve(runtime.id()), aside -> {
            Files.createDirectories(aside);
            if (!release.isApache()) {
                Path jars = Files.createDirectory(aside.resolve("jars"));
                for (Jar jar : runtime.jars()) {
                    SparkHome.link(jar.in(cache), jars.resolve(jar.fileName()));
                }
            }
            Aside.write(aside.resolve(LISTING), Listing.write(runtime, release).getBytes(StandardCharsets.UTF_8));
        });
        return release;
    }

    public void remove(String id) throws IOException {
        Path aside = Aside.name(folder, id);
        Aside.rename(folder.resolve(id), aside);
        Aside.delete(aside);
    }

    /** Puts a jar back into the cache, if its runtime is one that keeps its own. */
    void restore(String id, Jar jar) throws IOException {
        Path jars = folder.resolve(id).resolve("jars");
        if (Files.isDirectory(jars)) {
            Path kept = jars.resolve(jar.fileName());
            if (!Cache.isWhole(kept, jar.size())
                    || !cache.addCopy(kept).sha256().equals(jar.sha256())) {
                throw unreadable(id).note(kept + " is gone or has changed").exception();
            }
        }
    }
}
