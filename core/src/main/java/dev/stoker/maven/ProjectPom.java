package dev.stoker.maven;

import dev.stoker.project.Declarations;
import dev.stoker.project.Declarations.Entry;
import dev.stoker.project.Declarations.Use;
import dev.stoker.project.Dependency;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.store.Cache;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.maven.model.InputLocation;
import org.apache.maven.model.InputLocationTracker;
import org.apache.maven.model.Model;
import org.apache.maven.model.Repository;
import org.apache.maven.model.building.DefaultModelBuilderFactory;
import org.apache.maven.model.building.ModelBuildingException;
import org.apache.maven.model.building.ModelBuildingRequest;
import org.apache.maven.model.building.ModelBuildingResult;
import org.apache.maven.model.building.ModelProblem;
import org.apache.maven.model.io.DefaultModelReader;
import org.apache.maven.model.io.ModelParseException;
import org.apache.maven.model.io.ModelReader;
import org.jspecify.annotations.Nullable;

/** A POM of the user's, read as Maven would: with its parents, imports, properties and active profiles. */
public final class ProjectPom {
    private final Path root;
    private final Path file;
    private final Repositories repositories;
    private final ModelBuildingResult result;

    /** {@code declared} are the manifest's repositories, which are asked for parents beside the POM's own. */
    public ProjectPom(Path root, Path file, Map<String, Text> declared, Cache cache, boolean offline)
            throws IOException {
        this(root, file, declared, cache, offline, null);
    }

    /** A module of a {@code reactor} is being imported, so an address that a manifest would refuse is only passed over. */
    ProjectPom(
            Path root, Path file, Map<String, Text> declared, Cache cache, boolean offline, @Nullable Reactor reactor)
            throws IOException {
        this.root = root;
        this.file = file;
        Map<String, Text> all = new LinkedHashMap<>(declared);
        try {
            for (Repository repository : new DefaultModelReader()
                    .read(file.toFile(), Map.of(ModelReader.IS_STRICT, true))
                    .getRepositories()) {
                if (repository.getId() != null
                        && !String.valueOf(repository.getUrl()).contains("${")
                        && (reactor == null || Repositories.accepts(String.valueOf(repository.getUrl())))) {
                    all.putIfAbsent(repository.getId(), new Text(String.valueOf(repository.getUrl()), at(file, 0)));
                }
            }
            repositories = new Repositories(cache, all, offline);
            result = new DefaultModelBuilderFactory()
                    .newInstance()
                    .build(new Models(repositories, reactor)
                            .request(Platform.LINUX_X86_64)
                            .setValidationLevel(ModelBuildingRequest.VALIDATION_LEVEL_MAVEN_2_0)
                            .setLocationTracking(true)
                            .setPomFile(file.toFile()));
        } catch (ModelParseException malformed) {
            throw invalid(firstLine(malformed), at(file, malformed.getLineNumber()))
                    .exception();
        } catch (EOFException cut) {
            throw invalid("it is empty, or ends before its last tag", at(file, 0))
                    .exception();
        } catch (UncheckedIOException disk) {
            throw disk.getCause();
        } catch (ModelBuildingException wrong) {
            throw new StokerException(wrong.getProblems().stream()
                    .filter(problem -> problem.getSeverity() != ModelProblem.Severity.WARNING)
                    .map(problem -> invalid(problem.getMessage(), at(problem.getSource(), problem.getLineNumber())))
                    .toList());
        }
    }

    /** A parser's complaint, without the quotation and position that follow it. */
    public static String firstLine(ModelParseException malformed) {
        return String.valueOf(malformed.getMessage()).replaceFirst("(?s)\\s*\\(position:.*", "");
    }

    public Path file() {
        return file;
    }

    Model model() {
        return result.getEffectiveModel();
    }

    public Coordinates coordinates() {
        return new Coordinates(model().getGroupId(), model().getArtifactId(), model().getVersion(), "");
    }

    public PomLayout layout() {
        return PomLayout.of(
                model(), result.getActivePomProfiles(result.getModelIds().get(0)), this::at);
    }

    /** The libraries that it lists itself. No repository is asked. */
    public List<Entry> direct() {
        return model().getDependencies().stream()
                .filter(dependency -> Poms.CLASS_PATH_TYPES.contains(dependency.getType()))
                .map(this::entry)
                .toList();
    }

    /** Its dependencies that belong on no class path. */
    public List<Text> otherTypes() {
        return model().getDependencies().stream()
                .filter(dependency -> !Poms.CLASS_PATH_TYPES.contains(dependency.getType()))
                .map(dependency -> new Text(dependency.getManagementKey(), at(dependency)))
                .toList();
    }

    public Declarations declarations() throws IOException {
        return declarations(entry -> true);
    }

    /** {@code followed} says of which libraries the indirect ones count. */
    public Declarations declarations(Predicate<Entry> followed) throws IOException {
        Model model = result.getEffectiveModel();
        List<Entry> entries = new ArrayList<>();
        List<Need> shipped = new ArrayList<>();
        for (org.apache.maven.model.Dependency dependency : model.getDependencies()) {
            if (Poms.CLASS_PATH_TYPES.contains(dependency.getType())) {
                Entry entry = entry(dependency);
                entries.add(entry);
                if (entry.type() == Dependency.Type.MAVEN && entry.use() == Use.RUN && followed.test(entry)) {
                    shipped.add(Poms.need(dependency));
                }
            }
        }
        if (model.getDependencyManagement() != null) {
            entries.addAll(held(shipped, model.getDependencyManagement().getDependencies()));
        }
        Map<String, Text> addresses = new LinkedHashMap<>();
        List<String> files = new ArrayList<>();
        for (String id : result.getModelIds()) {
            Model raw = result.getRawModel(id);
            if (raw.getPomFile() == null) {
                continue;
            }
            files.add(raw.getPomFile().getPath());
            for (Repository repository : model.getRepositories()) {
                if (repository.getLocation("") != null
                        && raw.getPomFile().getPath().equals(sourceOf(repository))) {
                    addresses.put(repository.getId(), new Text(repository.getUrl(), at(repository)));
                }
            }
        }
        return new Declarations(entries, addresses, files);
    }

    /** The libraries that come indirectly and that {@code dependencyManagement} holds at another version. */
    private List<Entry> held(List<Need> shipped, List<org.apache.maven.model.Dependency> management)
            throws IOException {
        Map<String, org.apache.maven.model.Dependency> byKey = new HashMap<>();
        management.forEach(
                each -> byKey.putIfAbsent(Poms.need(each).coordinates().key(), each));
        Collector collector = new Collector(new Poms(repositories), Knowledge.NONE, Platform.LINUX_X86_64, Map.of());
        Graph free = collector.collect(shipped, List.of(), Collector.Choice.HIGHEST);
        Graph managed =
                collector.collect(shipped, management.stream().map(Poms::need).toList(), Collector.Choice.HIGHEST);
        List<Entry> held = new ArrayList<>();
        managed.nodes().forEach((key, node) -> {
            Graph.Node other = free.nodes().get(key);
            org.apache.maven.model.Dependency rule = byKey.get(key);
            if (rule != null && (other == null || !other.coordinates().equals(node.coordinates()))) {
                held.add(entry(rule));
            }
        });
        return held;
    }

    private Entry entry(org.apache.maven.model.Dependency dependency) {
        String scope = Objects.requireNonNullElse(dependency.getScope(), "compile");
        if (scope.equals("system")) {
            Path jar = Path.of(dependency.getSystemPath()).normalize();
            return new Entry(Dependency.Type.JAR, new Text(shown(jar), at(dependency)), List.of(), Use.RUN);
        }
        Need need = Poms.need(dependency);
        Use use = scope.equals("test") ? Use.TEST : scope.equals("provided") ? Use.PROVIDED : Use.RUN;
        return new Entry(
                Dependency.Type.MAVEN, new Text(need.coordinates().toString(), at(dependency)), need.exclude(), use);
    }

    private static String sourceOf(InputLocationTracker element) {
        return String.valueOf(element.getLocation("").getSource().getLocation());
    }

    private Location at(InputLocationTracker element) {
        InputLocation place = element.getLocation("");
        return place == null ? at(file, 0) : at(sourceOf(element), place.getLineNumber());
    }

    /** What a parent in a repository says is put down to the POM as a whole. */
    private Location at(String source, int line) {
        return source.startsWith(root.toString()) || source.equals(file.toString())
                ? at(Path.of(source), line)
                : at(file, 0);
    }

    private Location at(Path pom, int line) {
        return new Location(shown(pom.normalize()), Math.max(line, 0));
    }

    private String shown(Path path) {
        return (path.startsWith(root) ? root.relativize(path) : path).toString();
    }

    private static Diagnostic invalid(String why, Location place) {
        return Diagnostic.of(MavenError.INVALID_BUILD_FILE, "Maven would not accept this POM: " + why)
                .at(place);
    }
}
