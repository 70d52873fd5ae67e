package dev.stoker.maven;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import dev.stoker.store.Cache;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.maven.model.Model;
import org.apache.maven.model.Parent;
import org.apache.maven.model.io.DefaultModelReader;
import org.apache.maven.model.io.ModelParseException;
import org.apache.maven.model.io.ModelReader;
import org.jspecify.annotations.Nullable;

/** A user's POM and all its modules, which find one another as parents and BOMs without a repository. */
public final class Reactor {
    private static final int MOST_MODULES = 2000;
    private static final long MOST_BYTES = 16 << 20;

    private final Path root;
    private final Path top;
    private final Cache cache;
    private final boolean offline;

    /** The POMs of all modules, in any profile, by their artifacts' names as they are written. */
    private final Map<String, Model> surveyed = new HashMap<>();

    /** Places are given from {@code root}. */
    public Reactor(Path root, Path top, Cache cache, boolean offline) {
        this.root = root;
        this.top = top;
        this.cache = cache;
        this.offline = offline;
    }

    /** By {@code group:artifact}, the top one first. */
    public Map<String, ProjectPom> modules() throws IOException {
        survey(top, new HashSet<>());
        Map<String, ProjectPom> modules = new LinkedHashMap<>();
        Deque<Path> waiting = new ArrayDeque<>(List.of(top));
        while (!waiting.isEmpty()) {
            ProjectPom module = new ProjectPom(root, waiting.remove(), Map.of(), cache, offline, this);
            if (modules.putIfAbsent(module.coordinates().module(), module) != null) {
                continue;
            }
            for (String name : module.model().getModules()) {
                Path file = fileOf(module.file(), name);
                if (!Files.isRegularFile(file)) {
                    throw refusal("module `" + name + "` has no POM", module.file());
                }
                waiting.add(file);
            }
        }
        return modules;
    }

    private void survey(Path file, Set<Path> seen) throws IOException {
        if (!Files.isRegularFile(file) || !seen.add(file.toRealPath())) {
            return;
        } else if (seen.size() > MOST_MODULES || Files.size(file) > MOST_BYTES) {
            throw refusal("a project can have " + MOST_MODULES + " modules at most, with POMs of 16 MiB", file);
        }
        Model raw;
        try {
            raw = new DefaultModelReader().read(file.toFile(), Map.of(ModelReader.IS_STRICT, false));
        } catch (ModelParseException | EOFException malformed) {
            // Building it says where the fault is.
            return;
        }
        raw.setPomFile(file.toFile());
        surveyed.putIfAbsent(raw.getArtifactId(), raw);
        List<String> names = new ArrayList<>(raw.getModules());
        raw.getProfiles().forEach(profile -> names.addAll(profile.getModules()));
        for (String name : names) {
            survey(fileOf(file, name), seen);
        }
    }

    private static Path fileOf(Path parent, String module) {
        Path path = parent.resolveSibling(module.strip().replace('\\', '/')).normalize();
        return Files.isRegularFile(path) ? path : path.resolve("pom.xml");
    }

    private StokerException refusal(String fact, Path file) {
        return Diagnostic.of(MavenError.INVALID_BUILD_FILE, fact)
                .at(new Location(root.relativize(file).toString(), 0))
                .hint("mend its <modules>, or import one module")
                .exception();
    }

    /** Null unless a module has these coordinates. A part that its POM gives by a property fits any. */
    @Nullable
    Path fileOf(String group, String artifact, String version) {
        Model raw = surveyed.get(artifact);
        if (raw == null) {
            return null;
        }
        Parent parent = Objects.requireNonNullElseGet(raw.getParent(), Parent::new);
        return fits(raw.getGroupId(), parent.getGroupId(), group)
                        && fits(raw.getVersion(), parent.getVersion(), version)
                ? raw.getPomFile().toPath()
                : null;
    }

    private static boolean fits(@Nullable String own, @Nullable String inherited, String wanted) {
        String written = String.valueOf(own != null ? own : inherited);
        return written.contains("${") || written.equals(wanted);
    }
}
