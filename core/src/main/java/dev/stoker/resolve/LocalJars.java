package dev.stoker.resolve;

import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipException;

/** The {@code jar = "..."} dependencies of a project. */
final class LocalJars {
    private LocalJars() {}

    /** Copies them into the cache, and returns their content by their names in the lock. */
    static Map<String, Lock.Artifact> add(Cache cache, Path root, List<Demand> demands) throws IOException {
        Map<String, Dependency> jars = new LinkedHashMap<>();
        for (Demand demand : demands) {
            for (Dependency dependency : demand.dependencies()) {
                if (dependency.type() == Dependency.Type.JAR) {
                    jars.putIfAbsent(demand.request(dependency), dependency);
                }
            }
        }
        Map<String, Lock.Artifact> artifacts = new LinkedHashMap<>();
        List<Diagnostic> problems = new ArrayList<>();
        for (Map.Entry<String, Dependency> jar : jars.entrySet()) {
            Dependency dependency = jar.getValue();
            try {
                Path file = root.resolve(dependency.source());
                if (Files.isRegularFile(file)) {
                    Cache.Copy copy = cache.addCopy(file);
                    artifacts.put(jar.getKey(), new Lock.Artifact(copy.sha256(), copy.size(), null));
                    continue;
                }
                problems.add(problem(dependency, "there is no file `" + dependency.source() + "`")
                        .hint("write the path of a jar, relative to the project's root and with `/`"));
            } catch (ZipException | InvalidPathException notJar) {
                problems.add(problem(dependency, "`" + dependency.source() + "` is not a jar")
                        .hint("build or download it again; if it is kept in Git LFS, run `git lfs pull`"));
            }
        }
        StokerException.throwIfAny(problems);
        return artifacts;
    }

    private static Diagnostic problem(Dependency dependency, String message) {
        return Diagnostic.of(ResolveError.INVALID_JAR, message).at(dependency.location());
    }

    /** The name of a local jar's file, from its name in the lock. */
    static String fileName(String library) {
        return Path.of(library.substring(Lock.LOCAL.length())).getFileName().toString();
    }
}
