package dev.stoker.maven;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.store.Tasks;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.Model;
import org.apache.maven.model.ModelBase;
import org.apache.maven.model.Parent;
import org.apache.maven.model.Profile;
import org.apache.maven.model.Repository;
import org.apache.maven.model.building.DefaultModelBuilderFactory;
import org.apache.maven.model.building.DefaultModelBuildingRequest;
import org.apache.maven.model.building.DefaultModelProcessor;
import org.apache.maven.model.building.FileModelSource;
import org.apache.maven.model.building.ModelBuilder;
import org.apache.maven.model.building.ModelBuildingException;
import org.apache.maven.model.building.ModelBuildingRequest;
import org.apache.maven.model.building.ModelBuildingResult;
import org.apache.maven.model.building.ModelCache;
import org.apache.maven.model.building.ModelProblem;
import org.apache.maven.model.building.ModelProblemCollector;
import org.apache.maven.model.building.ModelProcessor;
import org.apache.maven.model.building.ModelSource2;
import org.apache.maven.model.io.DefaultModelReader;
import org.apache.maven.model.io.ModelReader;
import org.apache.maven.model.profile.activation.JdkVersionProfileActivator;
import org.apache.maven.model.profile.activation.OperatingSystemProfileActivator;
import org.apache.maven.model.profile.activation.ProfileActivator;
import org.apache.maven.model.profile.activation.PropertyProfileActivator;
import org.apache.maven.model.resolution.ModelResolver;
import org.apache.maven.model.validation.ModelValidator;
import org.jspecify.annotations.Nullable;

/** Maven's model builder, fed from the cache and told nothing of this machine. */
final class Models {
    private static final String GRADLE_MARKER = "published-with-gradle-metadata";

    record Effective(Model model, boolean hasGradleMetadata, boolean dependsOnPlatform) {}

    /** A POM on its own. The model is shared, and must not be changed. */
    private record Raw(Model model, boolean hasGradleMetadata) {}

    private final Repositories repositories;
    private final @Nullable Reactor reactor;
    private final Tasks<Raw> raw = new Tasks<>();
    private final Tasks<Boolean> ahead = new Tasks<>();
    private final Map<String, Object> built = new ConcurrentHashMap<>();
    private final ModelBuilder builder = new Factory().newInstance();

    Models(Repositories repositories) {
        this(repositories, null);
    }

    /** The modules of a {@code reactor} win over the repositories. */
    Models(Repositories repositories, @Nullable Reactor reactor) {
        this.reactor = reactor;
        this.repositories = repositories;
    }

    /** Returns null if no repository has the POM. */
    @Nullable
    Effective build(Coordinates coordinates, Platform platform, @Nullable String only) throws IOException {
        Path file = repositories.text(coordinates, "pom", only);
        if (file == null) {
            return null;
        }
        boolean gradle = parse(coordinates, file).hasGradleMetadata();
        if (gradle) {
            ahead.start(coordinates + " module", () -> repositories.text(coordinates, "module", only) != null);
        }
        ModelBuildingResult result;
        try {
            result = builder.build(request(platform)
                    .setModelSource(new Parsed(coordinates, file))
                    .setModelCache(new Built(platform)));
        } catch (UncheckedIOException disk) {
            throw disk.getCause();
        } catch (ModelBuildingException invalid) {
            Diagnostic problem = invalid(coordinates);
            for (ModelProblem each : invalid.getProblems()) {
                if (each.getSeverity() != ModelProblem.Severity.WARNING) {
                    problem = problem.note(each.getMessage());
                }
            }
            throw problem.exception();
        }
        boolean dependsOnPlatform =
                result.getModelIds().stream().map(result::getRawModel).anyMatch(Models::mentionsPlatform);
        return new Effective(result.getEffectiveModel(), gradle, dependsOnPlatform);
    }

    /** A request that lacks only its source. */
    ModelBuildingRequest request(Platform platform) {
        Properties machine = new Properties();
        machine.putAll(platform.properties());
        return new DefaultModelBuildingRequest()
                .setValidationLevel(ModelBuildingRequest.VALIDATION_LEVEL_MINIMAL)
                .setSystemProperties(machine)
                .setModelResolver(new Ancestors());
    }

    private static boolean mentionsPlatform(Model model) {
        List<ModelBase> parts = new ArrayList<>(model.getProfiles());
        parts.add(model);
        List<Object> values = new ArrayList<>();
        for (ModelBase part : parts) {
            List<Dependency> dependencies = new ArrayList<>(part.getDependencies());
            if (part.getDependencyManagement() != null) {
                dependencies.addAll(part.getDependencyManagement().getDependencies());
            }
            if (part instanceof Profile profile
                    && profile.getActivation() != null
                    && !(dependencies.isEmpty() && part.getProperties().isEmpty())) {
                if (profile.getActivation().getOs() != null) {
                    return true;
                } else if (profile.getActivation().getProperty() != null) {
                    values.add("${" + profile.getActivation().getProperty().getName());
                }
            }
            values.addAll(part.getProperties().values());
            dependencies.forEach(dependency -> values.add(dependency.getManagementKey()));
        }
        return values.stream().anyMatch(value -> value.toString().contains("${os."));
    }

    private Raw parse(Coordinates coordinates, Path file) throws IOException {
        return raw.get(file.toString(), () -> {
            byte[] bytes = Files.readAllBytes(file);
            Model model;
            try {
                model = new DefaultModelReader()
                        .read(new ByteArrayInputStream(bytes), Map.of(ModelReader.IS_STRICT, false));
            } catch (IOException malformed) {
                model = new Model();
            }
            if (model.getArtifactId() == null || lacksCoordinates(model.getParent())) {
                // Most likely a login page, which must not stay in the cache.
                Files.deleteIfExists(file);
                throw invalid(coordinates)
                        .note("the repository sent something that is not a POM")
                        .exception();
            }
            trim(model);
            fetchImportsAhead(model);
            return new Raw(model, new String(bytes, StandardCharsets.ISO_8859_1).contains(GRADLE_MARKER));
        });
    }

    private static boolean lacksCoordinates(@Nullable Parent parent) {
        return parent != null
                && (parent.getGroupId() == null || parent.getArtifactId() == null || parent.getVersion() == null);
    }

    /** Most of a POM describes its build, and Maven would copy and interpolate all that for each child. */
    private static void trim(Model model) {
        model.setBuild(null);
        model.setReporting(null);
        model.setDevelopers(null);
        model.setContributors(null);
        model.setMailingLists(null);
        model.setRepositories(null);
        model.setPluginRepositories(null);
        model.setModules(null);
        model.getProfiles().removeIf(profile -> profile.getActivation() == null);
        for (Profile profile : model.getProfiles()) {
            profile.setBuild(null);
            profile.setReporting(null);
            profile.setRepositories(null);
            profile.setPluginRepositories(null);
        }
    }

    /** Maven asks for imported BOMs one after another. */
    private void fetchImportsAhead(Model model) {
        if (model.getDependencyManagement() == null) {
            return;
        }
        for (Dependency dependency : model.getDependencyManagement().getDependencies()) {
            String version = dependency.getVersion();
            if (version != null && version.startsWith("${") && version.endsWith("}")) {
                version = model.getProperties().getProperty(version.substring(2, version.length() - 1));
            }
            if ("import".equals(dependency.getScope()) && version != null) {
                Coordinates bom = new Coordinates(dependency.getGroupId(), dependency.getArtifactId(), version, "");
                ahead.start(bom.toString(), () -> repositories.text(bom, "pom", null) != null);
            }
        }
    }

    private static Diagnostic invalid(Coordinates coordinates) {
        return Diagnostic.of(MavenError.INVALID_POM, "the POM of `" + coordinates + "` is not valid")
                .hint("check the repository's address, use another version, or `exclude` it");
    }

    private static final class Parsed extends FileModelSource {
        private final Coordinates coordinates;

        Parsed(Coordinates coordinates, Path file) {
            super(file.toFile());
            this.coordinates = coordinates;
        }

        /** A parent comes from a repository, whatever its {@code relativePath} says. */
        @Override
        public @Nullable ModelSource2 getRelatedSource(String relativePath) {
            return null;
        }
    }

    private final class Factory extends DefaultModelBuilderFactory {
        @Override
        protected ModelProcessor newModelProcessor() {
            return new DefaultModelProcessor() {
                @Override
                public Model read(InputStream input, Map<String, ?> options) throws IOException {
                    return options.get(SOURCE) instanceof Parsed source
                            ? parse(source.coordinates, source.getFile().toPath())
                                    .model()
                                    .clone()
                            : super.read(input, options);
                }
            }.setModelLocator(newModelLocator()).setModelReader(newModelReader());
        }

        /** Published POMs break rules that matter only to their own build, such as those for {@code systemPath}. */
        @Override
        protected ModelValidator newModelValidator() {
            return new ModelValidator() {
                @Override
                public void validateRawModel(
                        Model model, ModelBuildingRequest request, ModelProblemCollector problems) {}

                @Override
                public void validateEffectiveModel(
                        Model model, ModelBuildingRequest request, ModelProblemCollector problems) {}
            };
        }

        /** Profiles that test for a file are left out: they would make the lock differ between machines. */
        @Override
        protected ProfileActivator[] newProfileActivators() {
            return new ProfileActivator[] {
                new JdkVersionProfileActivator(), new OperatingSystemProfileActivator(), new PropertyProfileActivator()
            };
        }
    }

    /** Finds parents and imported BOMs. A POM cannot add a repository. */
    private final class Ancestors implements ModelResolver {
        @Override
        public ModelSource2 resolveModel(String group, String artifact, String version) {
            Path module = reactor == null ? null : reactor.fileOf(group, artifact, version);
            if (module != null) {
                return new FileModelSource(module.toFile());
            }
            try {
                Coordinates coordinates =
                        Versions.exact(new Coordinates(group, artifact, version, ""), List.of(), repositories, null);
                Path file = repositories.text(coordinates, "pom", null);
                if (file == null) {
                    throw repositories.missing(coordinates, null).exception();
                }
                return new Parsed(coordinates, file);
            } catch (IOException disk) {
                throw new UncheckedIOException(disk);
            }
        }

        @Override
        public ModelSource2 resolveModel(Parent parent) {
            ModelSource2 source = resolveModel(parent.getGroupId(), parent.getArtifactId(), parent.getVersion());
            if (source instanceof Parsed fetched) {
                parent.setVersion(fetched.coordinates.baseVersion());
            }
            return source;
        }

        @Override
        public ModelSource2 resolveModel(Dependency bom) {
            return resolveModel(bom.getGroupId(), bom.getArtifactId(), bom.getVersion());
        }

        @Override
        public void addRepository(Repository repository) {}

        @Override
        public void addRepository(Repository repository, boolean replace) {}

        @Override
        public ModelResolver newCopy() {
            return this;
        }
    }

    private final class Built implements ModelCache {
        private final Platform platform;

        Built(Platform platform) {
            this.platform = platform;
        }

        @Override
        public void put(String group, String artifact, String version, String tag, Object data) {
            built.put(String.join(":", platform.name(), group, artifact, version, tag), data);
        }

        @Override
        public @Nullable Object get(String group, String artifact, String version, String tag) {
            return built.get(String.join(":", platform.name(), group, artifact, version, tag));
        }
    }
}
