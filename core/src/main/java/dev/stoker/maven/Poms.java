package dev.stoker.maven;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.store.Tasks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.Model;
import org.apache.maven.model.Relocation;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.jr.ob.JSON;

/** Reads POMs, each once. Many threads may use it. */
public final class Poms {
    private static final Platform USUAL = Platform.LINUX_X86_64;
    private static final Set<String> RUN_SCOPES = Set.of("compile", "runtime");

    /** Other types, such as {@code zip} and {@code aar}, have no place on a class path. */
    static final Set<String> CLASS_PATH_TYPES =
            Set.of("jar", "pom", "bundle", "test-jar", "ejb", "maven-plugin", "eclipse-plugin", "orbit");

    private final Repositories repositories;
    private final Models models;
    private final Tasks<Optional<Pom>> poms = new Tasks<>();

    public Poms(Repositories repositories) {
        this.repositories = repositories;
        this.models = new Models(repositories);
    }

    Repositories repositories() {
        return repositories;
    }

    /** The POM of an exact version, or null if no repository has one. */
    public @Nullable Pom read(Coordinates coordinates, Platform platform, @Nullable String only) throws IOException {
        Coordinates module = coordinates.withoutClassifier();
        if (platform != USUAL) {
            Pom usual = read(module, USUAL, only);
            if (usual == null || !usual.dependsOnPlatform()) {
                return usual;
            }
        }
        return poms.get(module + " " + platform + " " + only, () -> Optional.ofNullable(build(module, platform, only)))
                .orElse(null);
    }

    private @Nullable Pom build(Coordinates coordinates, Platform platform, @Nullable String only) throws IOException {
        Models.Effective effective = models.build(coordinates, platform, only);
        if (effective == null) {
            return null;
        }
        Model model = effective.model();
        List<Need> needs = new ArrayList<>();
        for (Dependency dependency : model.getDependencies()) {
            if (RUN_SCOPES.contains(Objects.requireNonNullElse(dependency.getScope(), "compile"))
                    && !dependency.isOptional()
                    && CLASS_PATH_TYPES.contains(dependency.getType())) {
                needs.add(need(dependency));
            }
        }
        List<Need> managed = new ArrayList<>();
        Map<String, String> scopes = new HashMap<>();
        if (model.getDependencyManagement() != null) {
            for (Dependency dependency : model.getDependencyManagement().getDependencies()) {
                Need need = need(dependency);
                managed.add(need);
                if (dependency.getScope() != null) {
                    scopes.put(need.coordinates().key(), dependency.getScope());
                }
            }
        }
        Map<String, String> properties = new HashMap<>();
        model.getProperties().forEach((name, value) -> properties.put(name.toString(), value.toString()));
        return new Pom(
                model.getPackaging(),
                List.copyOf(needs),
                List.copyOf(managed),
                scopes,
                properties,
                relocation(model, coordinates),
                effective.hasGradleMetadata() ? variant(coordinates, only) : null,
                model.getDependencies().stream()
                        .filter(dependency -> "org.apache.spark".equals(dependency.getGroupId()))
                        .map(Dependency::getVersion)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(PackagePom.spark(properties)),
                effective.dependsOnPlatform());
    }

    static Need need(Dependency dependency) {
        String usual = dependency.getType().equals("test-jar") ? "tests" : "";
        return new Need(
                new Coordinates(
                        Objects.requireNonNullElse(dependency.getGroupId(), ""),
                        Objects.requireNonNullElse(dependency.getArtifactId(), ""),
                        Objects.requireNonNullElse(dependency.getVersion(), ""),
                        Objects.requireNonNullElse(dependency.getClassifier(), usual)),
                dependency.getExclusions().stream()
                        .map(exclusion -> exclusion.getGroupId() + ":" + exclusion.getArtifactId())
                        .toList());
    }

    private static @Nullable Coordinates relocation(Model model, Coordinates from) {
        Relocation moved = model.getDistributionManagement() == null
                ? null
                : model.getDistributionManagement().getRelocation();
        if (moved == null) {
            return null;
        }
        Coordinates target = new Coordinates(
                Objects.requireNonNullElse(moved.getGroupId(), from.group()),
                Objects.requireNonNullElse(moved.getArtifactId(), from.artifact()),
                Objects.requireNonNullElse(moved.getVersion(), from.version()),
                "");
        return target.toString().equals(from.toString()) ? null : target;
    }

    /** A Kotlin Multiplatform library has an empty jar, and names its real one only in Gradle's module file. */
    private @Nullable Coordinates variant(Coordinates coordinates, @Nullable String only) throws IOException {
        Path file = repositories.text(coordinates, "module", only);
        if (file == null) {
            return null;
        }
        String text = Files.readString(file);
        if (!text.contains("\"available-at\"")) {
            return null;
        }
        Object variants;
        try {
            variants = JSON.std.mapFrom(text).get("variants");
        } catch (JacksonException malformed) {
            Files.deleteIfExists(file);
            throw Diagnostic.of(MavenError.INVALID_POM, "the Gradle metadata of `" + coordinates + "` is malformed")
                    .hint("use another version")
                    .exception();
        }
        for (Object each : variants instanceof List<?> list ? list : List.of()) {
            if (each instanceof Map<?, ?> variant
                    && variant.get("attributes") instanceof Map<?, ?> attributes
                    && variant.get("available-at") instanceof Map<?, ?> target
                    && "java-runtime".equals(attributes.get("org.gradle.usage"))
                    && "jar".equals(attributes.get("org.gradle.libraryelements"))
                    && !"documentation".equals(attributes.get("org.gradle.category"))
                    && !"android".equals(attributes.get("org.gradle.jvm.environment"))) {
                return Coordinates.parse(
                        target.get("group") + ":" + target.get("module") + ":" + target.get("version"));
            }
        }
        return null;
    }
}
