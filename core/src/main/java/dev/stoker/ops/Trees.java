package dev.stoker.ops;

import dev.stoker.linkage.Linker;
import dev.stoker.linkage.Repair;
import dev.stoker.maven.Jar;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.PythonLock;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Environments;
import dev.stoker.runtime.SparkRuntime;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The resolved graph of pipelines, from the top for {@code tree} and from one library upward for {@code why}. */
public final class Trees {
    /** Where no note says otherwise, a library is shipped as it was published. */
    public record Node(String label, List<String> notes, List<Node> children) {}

    private static final String PYTHON = "Python packages";
    private static final String PACKAGE = "hub package";
    private static final String REPEATED = "(*)";
    private static final String BY_RUNTIME = "provided by the runtime";

    private final String top;
    private final SparkRuntime runtime;
    private final Map<String, List<Edge>> below = new LinkedHashMap<>();
    private final Map<String, List<String>> notes = new HashMap<>();

    /** {@code note} is about this use of the library, where {@link #notes} are about the library. */
    private record Edge(String label, @Nullable String note) {}

    private Trees(Workspace workspace, Project project, Lock lock, Pipeline pipeline) throws IOException {
        this.runtime = workspace.runtimeOf(pipeline);
        this.top = "pipeline " + pipeline.name();
        notes.put(top, List.of("runtime " + runtime.id()));
        Environment environment = workspace.environments().environment(project, lock, pipeline, runtime);
        for (Repair repair : new Linker(workspace.cache()).repair(environment).repairs()) {
            note(repair.artifact(), repair.reason());
        }
        Lock.Resolution resolution = lock.resolutions().stream()
                .filter(each -> each.usedBy().contains(top))
                .findFirst()
                .orElseThrow();
        for (Lock.Node node : resolution.libraries()) {
            node.needs().forEach(need -> link(node.coordinates(), need, null));
            node.provided().forEach(provided -> link(node.coordinates(), provided));
            if (!node.platforms().isEmpty()) {
                note(node.coordinates(), "only on " + String.join(", ", node.platforms()));
            }
        }
        for (PythonLock packages : lock.python()) {
            if (packages.usedBy().contains(top)) {
                link(top, PYTHON, null);
                packages.pins()
                        .forEach(pin ->
                                link(PYTHON, pin.toString(), pin.markers().isEmpty() ? null : pin.markers()));
            }
        }
        for (Dependency dependency : project.dependenciesOf(pipeline)) {
            if (dependency.type() == Dependency.Type.PYPI) {
                continue;
            }
            add(
                    dependency,
                    resolution.roots().stream()
                            .filter(root -> root.name().equals(dependency.name()))
                            .findFirst()
                            .orElse(null));
        }
    }

    /** One tree for each of the named pipelines, or of all. */
    public static List<Node> down(Workspace workspace, List<String> pipelines) throws IOException {
        return graphs(workspace, pipelines).stream()
                .map(graph -> graph.descend(new Edge(graph.top, null), new HashSet<>()))
                .toList();
    }

    /** For each library that matches, who needs it, up to the pipelines. A version or a group may be left out. */
    public static List<Node> up(Workspace workspace, String artifact, List<String> pipelines) throws IOException {
        List<Node> trees = new ArrayList<>();
        for (Trees graph : graphs(workspace, pipelines)) {
            trees.addAll(graph.reasons(artifact));
        }
        if (trees.isEmpty()) {
            throw Diagnostic.of(
                            EditError.UNKNOWN_DEPENDENCY, "no pipeline has `" + artifact + "`, nor does its runtime")
                    .hint("write artifact or group:artifact; `stoker tree` shows them all")
                    .exception();
        }
        return trees;
    }

    private static List<Trees> graphs(Workspace workspace, List<String> names) throws IOException {
        Project project = workspace.project();
        Environments environments = workspace.environments();
        Lock lock = environments.lock(project);
        List<Trees> graphs = new ArrayList<>();
        for (String name : names.isEmpty() ? project.pipelines().keySet() : names) {
            graphs.add(new Trees(workspace, project, lock, project.pipeline(name)));
        }
        return graphs;
    }

    private void add(Dependency dependency, Lock.@Nullable Root root) {
        Lock.Provided provided = root == null ? null : root.provided();
        if (provided != null) {
            link(top, provided);
            return;
        }
        String library = root == null || root.library() == null ? runtime.fill(dependency.source()) : root.library();
        if (root != null) {
            root.packages().keySet().stream()
                    .filter(each -> !notes.getOrDefault(each, List.of()).contains(PACKAGE))
                    .forEach(each -> note(each, PACKAGE));
        }
        link(top, library, "`" + dependency.name() + "`");
        if (dependency.manual()) {
            note(library, "installed by hand, never shipped");
        } else if (root == null) {
            note(library, "unvalidated, not in the lock");
        }
        dependency.exclude().forEach(pattern -> link(library, runtime.fill(pattern), "excluded"));
    }

    private void link(String parent, Lock.Provided provided) {
        link(
                parent,
                provided.asked(),
                BY_RUNTIME + (provided.by().equals(provided.asked()) ? "" : " as " + provided.by()));
    }

    private void link(String parent, String child, @Nullable String note) {
        below.computeIfAbsent(parent, key -> new ArrayList<>()).add(new Edge(child, note));
    }

    private void note(String library, String note) {
        notes.computeIfAbsent(library, key -> new ArrayList<>()).add(note);
    }

    /** A library's subtree is shown once, so that a tree is no larger than its graph. */
    private Node descend(Edge edge, Set<String> shown) {
        List<Edge> edges = below.getOrDefault(edge.label(), List.of());
        boolean repeated = !shown.add(edge.label()) && !edges.isEmpty();
        List<String> said = notesOf(edge);
        return repeated
                ? new Node(edge.label(), List.of(REPEATED), List.of())
                : new Node(
                        edge.label(),
                        said,
                        edges.stream().map(child -> descend(child, shown)).toList());
    }

    private List<String> notesOf(Edge edge) {
        List<String> said = new ArrayList<>(edge.note() == null ? List.of() : List.of(edge.note()));
        said.addAll(notes.getOrDefault(edge.label(), List.of()));
        return said;
    }

    private List<Node> reasons(String artifact) {
        Map<String, Node> found = new LinkedHashMap<>();
        for (List<Edge> edges : below.values()) {
            for (Edge edge : edges) {
                if (matches(edge.label(), artifact) || ("`" + artifact + "`").equals(edge.note())) {
                    found.putIfAbsent(
                            edge.label(),
                            new Node(edge.label(), notesOf(edge), parentsOf(edge.label(), new HashSet<>())));
                }
            }
        }
        for (Jar jar : runtime.jars()) {
            String label = jar.coordinates().toString();
            if (matches(label, artifact)) {
                found.putIfAbsent(
                        label,
                        new Node(
                                label,
                                List.of(BY_RUNTIME),
                                List.of(new Node(top, notesOf(new Edge(top, null)), List.of()))));
            }
        }
        return List.copyOf(found.values());
    }

    private List<Node> parentsOf(String label, Set<String> shown) {
        List<Node> parents = new ArrayList<>();
        below.forEach((parent, edges) -> {
            if (edges.stream().anyMatch(edge -> edge.label().equals(label))) {
                parents.add(
                        parent.equals(top) || shown.add(parent)
                                ? new Node(parent, notes.getOrDefault(parent, List.of()), parentsOf(parent, shown))
                                : new Node(parent, List.of(REPEATED), List.of()));
            }
        });
        return parents;
    }

    private static boolean matches(String label, String artifact) {
        String wanted = ":" + artifact.toLowerCase(Locale.ROOT);
        String whole = ":" + label.toLowerCase(Locale.ROOT) + ":";
        return whole.contains(wanted + ":") || whole.contains(wanted + "_2.") || whole.contains(wanted + "_3:");
    }
}
