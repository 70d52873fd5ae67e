package dev.stoker.maven;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.store.Tasks;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What each request stands for on one platform, once its version is exact and its relocations are followed. */
final class Descriptors {
    private static final int MOST_RELOCATIONS = 10;

    /**
     * A failure is kept in {@code problems}, since it matters only if this version is chosen.
     *
     * @param repository the id of the only repository that may serve it
     */
    record Descriptor(
            Coordinates coordinates,
            List<Need> needs,
            @Nullable Pom pom,
            @Nullable String repository,
            List<Diagnostic> problems) {}

    private final Poms poms;
    private final Knowledge knowledge;
    private final Platform platform;
    private final Map<String, String> bindings;
    private final Tasks<Descriptor> descriptors = new Tasks<>();
    private volatile boolean dependsOnPlatform;

    Descriptors(Poms poms, Knowledge knowledge, Platform platform, Map<String, String> bindings) {
        this.poms = poms;
        this.knowledge = knowledge;
        this.platform = platform;
        this.bindings = new ConcurrentHashMap<>(bindings);
    }

    void start(Coordinates asked) {
        descriptors.start(asked.toString(), () -> describe(asked));
    }

    Descriptor of(Coordinates asked) throws IOException {
        return descriptors.get(asked.toString(), () -> describe(asked));
    }

    boolean dependsOnPlatform() {
        return dependsOnPlatform;
    }

    private Descriptor describe(Coordinates asked) throws IOException {
        String only = bindings.get(asked.module());
        Coordinates current = asked;
        try {
            for (int moves = 0; moves <= MOST_RELOCATIONS; moves++) {
                if (knowledge.isFixed(current)) {
                    return new Descriptor(current, List.of(), null, only, List.of());
                }
                current = Versions.exact(current, knowledge.preferredVersions(current), poms.repositories(), only);
                List<Need> known = knowledge.needsOf(current);
                if (known != null) {
                    return new Descriptor(current, known, null, only, List.of());
                }
                Pom pom = poms.read(current, platform, only);
                if (pom == null) {
                    return new Descriptor(current, List.of(), null, only, List.of());
                } else if (pom.dependsOnPlatform()) {
                    dependsOnPlatform = true;
                }
                Coordinates moved = pom.relocation();
                if (moved == null) {
                    Coordinates variant = current.classifier().isEmpty() ? pom.variant() : null;
                    List<Need> needs =
                            variant == null ? PackagePom.needs(pom, knowledge) : List.of(Need.of(bind(variant, only)));
                    return new Descriptor(current, needs, pom, only, List.of());
                }
                current = bind(
                        new Coordinates(moved.group(), moved.artifact(), moved.version(), asked.classifier()), only);
            }
            throw Diagnostic.of(MavenError.INVALID_POM, "the relocations of `" + asked + "` never end")
                    .hint("use another version")
                    .exception();
        } catch (StokerException failure) {
            return new Descriptor(current, List.of(), null, only, failure.diagnostics());
        }
    }

    /** What stands in for a library is bound to the same repository. */
    private Coordinates bind(Coordinates substitute, @Nullable String only) {
        if (only != null) {
            bindings.putIfAbsent(substitute.module(), only);
        }
        return substitute;
    }
}
