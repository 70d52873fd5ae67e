package dev.stoker.linkage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stoker.project.Lock;
import dev.stoker.protocol.Text;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Library;
import dev.stoker.runtime.Jdk;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * Repairs and checks. {@link #repair} depends on the environment alone and is kept in the cache; {@link #link} adds the
 * user's compiled code, and is kept in a folder of the pipeline's. When nothing has changed, neither opens a jar.
 */
public final class Linker {
    private static final String VERDICT = "verdict";

    private final Cache cache;

    public Linker(Cache cache) {
        this.cache = cache;
    }

    public Repaired repair(Environment environment) throws IOException {
        return repair(environment, Set.of());
    }

    /** What {@link #link} gave last time, which it most likely will again. A driver can be chosen by it. */
    public Repaired expected(Repaired base, Path folder) throws IOException {
        Verdict last = Verdict.read(folder);
        return last.base().equals(base.key()) ? variant(base, last.demands()) : base;
    }

    /**
     * Relocates the user's code, and checks it together with the libraries.
     *
     * @param base from {@link #repair}
     * @param code jars that were compiled against its {@link Repaired#compilePath}, each named after its content
     */
    public Linked link(Repaired base, List<String> code, Entry entry, Path folder) throws IOException {
        if (code.isEmpty()
                && entry.main() == null
                && base.published().libraries().isEmpty()) {
            return new Linked(base, code, List.of());
        }
        String key = keyOf(base, code, entry);
        Verdict last = Verdict.read(folder);
        if (last.key().equals(key) && last.isWhole()) {
            return new Linked(variant(base, last.demands()), last.code(), List.of());
        }
        try (Shipment shipment = new Shipment(base.published(), cache)) {
            Set<String> demands = new TreeSet<>();
            Repaired repaired = base;
            List<Path> jars = paths(code);
            List<Refusal> refusals = new ArrayList<>();
            if (base.relocates() && !(code.isEmpty() && entry.scriptReferences().isEmpty())) {
                try (Jars libraries = published(base.published(), shipment)) {
                    UserCode user = new UserCode(jars, base.relocation(), libraries, shipment);
                    while (demands.addAll(user.demands(repaired))) {
                        repaired = variant(base, demands);
                    }
                    jars = user.relocate(repaired, folder.resolve("jars"));
                    if (!entry.scriptReferences().isEmpty()) {
                        refusals.addAll(ScriptCheck.findRefusals(entry, repaired, user, shipment));
                    }
                }
            }
            List<String> linked = new ArrayList<>();
            for (Path jar : jars) {
                linked.add(jar.toString());
            }
            try (Inspection inspection = new Inspection(repaired, shipment, jars, entry)) {
                refusals.addAll(0, inspection.run(folder));
                if (refusals.isEmpty()) {
                    new Verdict(key, base.key(), demands, linked).write(folder);
                }
                return new Linked(repaired, linked, refusals);
            }
        } catch (UncheckedIOException unreadable) {
            throw Objects.requireNonNull(unreadable.getCause());
        }
    }

    /** What can be said of the libraries when the code does not compile, for which one of them may be the reason. */
    public List<Refusal> checkWithoutCode(Repaired base, Entry entry) throws IOException {
        try (Shipment shipment = new Shipment(base.published(), cache);
                Inspection inspection = new Inspection(base, shipment, List.of(), entry)) {
            return inspection.runWithoutCode();
        }
    }

    private Repaired variant(Repaired base, Set<String> demands) throws IOException {
        return demands.isEmpty() ? base : repair(base.published(), demands);
    }

    private Repaired repair(Environment environment, Set<String> demands) throws IOException {
        StringBuilder inputs = new StringBuilder(environment.runtime().digest()).append(demands);
        inputs.append(Jdk.forRuntime(environment.runtime(), cache.environment()).feature());
        for (Library library : environment.libraries()) {
            inputs.append('\n').append(library.coordinates()).append(library.sha256());
            inputs.append(library.needs());
            for (Lock.Provided provided : library.provided()) {
                inputs.append(provided.asked());
            }
        }
        for (Lock.Root root : environment.dependencies()) {
            inputs.append(root.request());
        }
        Path file = Stored.in(cache, "repairs").resolve(Stored.key(inputs.toString()));
        Repaired known = environment.libraries().isEmpty()
                ? new Repaired(environment, file, List.of())
                : Repaired.read(environment, file);
        if (known != null) {
            return known;
        }
        try (Shipment shipment = new Shipment(environment, cache);
                Jars libraries = published(environment, shipment)) {
            return new Repairer(environment, libraries, shipment).repair(demands, file);
        } catch (UncheckedIOException unreadable) {
            throw Objects.requireNonNull(unreadable.getCause());
        }
    }

    private Jars published(Environment environment, Shipment shipment) throws IOException {
        List<Path> files = new ArrayList<>();
        StringBuilder contents = new StringBuilder();
        for (Library library : environment.libraries()) {
            files.add(library.file());
            contents.append(library.sha256());
        }
        return Jars.indexed(files, Stored.in(cache, "indexes").resolve(Stored.key(contents.toString())), shipment.java);
    }

    private static String keyOf(Repaired base, List<String> code, Entry entry) {
        // Numbers name nothing, and the run's time would change the key for every run.
        Set<String> words = new TreeSet<>();
        for (String text : base.published().libraries().isEmpty() ? List.<String>of() : entry.texts()) {
            words.addAll(Names.words(text));
        }
        for (ScriptReference reference : entry.scriptReferences()) {
            words.add("script " + reference.name());
        }
        Text main = entry.main();
        return Stored.key(
                base.key() + code + (main == null ? "" : main.value()) + words + entry.accepted() + entry.installed());
    }

    static List<Path> paths(List<String> files) {
        List<Path> paths = new ArrayList<>();
        for (String file : files) {
            paths.add(Path.of(file));
        }
        return paths;
    }

    /** The last check that a pipeline passed. */
    private record Verdict(String key, String base, Set<String> demands, List<String> code) {
        static Verdict read(Path folder) throws IOException {
            Path file = folder.resolve(VERDICT);
            String[] lines = Stored.exists(file) ? Files.readString(file).split("\n", -1) : new String[0];
            return lines.length == 4
                    ? new Verdict(lines[0], lines[1], new TreeSet<>(fields(lines[2])), fields(lines[3]))
                    : new Verdict("", "", Set.of(), List.of());
        }

        private static List<String> fields(String line) {
            return line.isEmpty() ? List.of() : List.of(line.split("\t"));
        }

        boolean isWhole() {
            for (String jar : code) {
                if (!Stored.exists(Path.of(jar))) {
                    return false;
                }
            }
            return true;
        }

        void write(Path folder) throws IOException {
            String text = String.join("\n", key, base, String.join("\t", demands), String.join("\t", code));
            Stored.write(folder.resolve(VERDICT), text.getBytes(UTF_8));
        }
    }
}
