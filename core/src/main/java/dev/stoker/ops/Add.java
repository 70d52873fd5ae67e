package dev.stoker.ops;

import dev.stoker.maven.Coordinates;
import dev.stoker.maven.MavenError;
import dev.stoker.maven.Platform;
import dev.stoker.maven.Poms;
import dev.stoker.maven.Releases;
import dev.stoker.project.Addresses;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.Project;
import dev.stoker.project.Requirement;
import dev.stoker.project.Scope;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.resolve.Naming;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.StoreError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds a dependency or changes one. What cannot be resolved changes nothing, unless it is forced. */
public final class Add {
    static final String SAVE_ANYWAY = "--force saves it anyway, for a library that only another machine can reach";

    private static final String HUB = "hub:";

    private final Workspace workspace;
    private final Request request;
    private final Edit edit;

    /**
     * What the user typed.
     *
     * @param spec coordinates with or without a version, a PyPI requirement, a jar's path, or the name of an entry to change
     * @param repository an id or an address
     */
    public record Request(
            String spec,
            Scope scope,
            @Nullable String name,
            @Nullable String repository,
            List<String> exclude,
            @Nullable String classifier,
            boolean manual,
            boolean force) {}

    /**
     * What makes a request a whole entry, as a form gives it: nothing is guessed from its spelling, and nothing is kept
     * of the entry that it replaces.
     *
     * @param name that of the entry which it replaces, at {@code scope}; null for a new one
     */
    public record Whole(
            Dependency.Type type, Scope scope, @Nullable String name) {}

    private Add(Workspace workspace, Request request, Edit edit) {
        this.workspace = workspace;
        this.request = request;
        this.edit = edit;
    }

    /** Returns the entry as it was saved. */
    public static Dependency perform(Workspace workspace, Request request) throws IOException {
        try (Edit edit = Edit.of(workspace)) {
            request.scope().pipelinesOf(edit.before);
            Add add = new Add(workspace, request, edit);
            return add.save(add.entry());
        }
    }

    public static Dependency perform(Workspace workspace, Request request, Whole whole) throws IOException {
        try (Edit edit = Edit.of(workspace)) {
            request.scope().pipelinesOf(edit.before);
            Add add = new Add(workspace, request, edit);
            return add.save(add.entry(whole));
        }
    }

    /** Whether the request that failed like this may be saved as unvalidated. */
    public static boolean mayBeForced(Diagnostic failure) {
        return failure.hint() != null && failure.hint().contains("--force");
    }

    private Dependency save(Dependency asked) throws IOException {
        Dependency dependency = asked;
        if (dependency.type() == Dependency.Type.PYPI) {
            return report(PythonEdits.add(workspace, edit, request, dependency));
        }
        Versions versions = new Versions(workspace, edit.manifest.project());
        boolean complete = dependency.type() == Dependency.Type.JAR
                || !Coordinates.parse(dependency.source()).version().isEmpty();
        Lock lock;
        try {
            dependency = complete ? dependency : dependency.withSource(versions.complete(dependency, request.scope()));
            complete = true;
            edit.manifest.put(request.scope(), dependency);
            validate(dependency, versions);
            lock = edit.resolve(Set.of());
        } catch (StokerException failure) {
            Diagnostic first = failure.diagnostics().get(0);
            if (!isAbout(first, dependency)) {
                throw failure;
            } else if (!request.force() || !complete) {
                throw invalid(first, dependency, versions, complete).exception();
            }
            workspace.reporter().warn(first.message() + "; `" + dependency.name() + "` is saved as unvalidated");
            dependency = dependency.unvalidated();
            edit.manifest.put(request.scope(), dependency);
            lock = edit.resolve(Set.of());
        }
        edit.save(lock);
        return report(dependency);
    }

    private Dependency report(Dependency dependency) {
        boolean isNew = existing(dependency.name()) == null;
        workspace
                .reporter()
                .status(
                        isNew ? "Added" : "Changed",
                        dependency.source() + " as `" + dependency.name() + "`, at " + request.scope() + " scope");
        if (edit.before.hasOwnBuildFiles()) {
            workspace.reporter().warn("with templates = false it is in stoker.toml alone: Maven and pip do not see it");
        }
        return dependency;
    }

    /** What was asked for, on top of what the manifest has under that name. The version may be empty. */
    private Dependency entry() {
        String spec = request.spec().strip();
        Dependency named = existing(spec);
        Dependency.Type type = named != null
                ? named.type()
                : spec.startsWith(HUB)
                        ? Dependency.Type.HUB
                        : spec.endsWith(".jar")
                                ? Dependency.Type.JAR
                                : PythonEdits.isRequirement(spec, edit.before)
                                        ? Dependency.Type.PYPI
                                        : Dependency.Type.MAVEN;
        String source = switch (type) {
            case JAR -> named != null ? named.source() : jarPath(spec);
            case PYPI -> named != null ? named.source() : spec;
            case HUB ->
                coordinates(named != null ? named.source() : spec.substring(HUB.length()))
                        .toString();
            case MAVEN -> coordinates(named != null ? named.source() : spec).toString();
        };
        String name = Objects.requireNonNullElse(request.name(), named != null ? named.name() : nameFor(type, source));
        Dependency old = named != null ? named : existing(name);
        if (old != null
                && request.name() == null
                && !Naming.identity(old).equals(Naming.identity(type, source))
                && named == null) {
            throw Diagnostic.of(EditError.NAME_TAKEN, "`" + name + "` is " + old.source() + " already")
                    .at(old.location())
                    .hint("choose another name with --name, or pass --name " + name + " to replace it")
                    .exception();
        }
        if (named != null && !name.equals(named.name())) {
            edit.manifest.remove(request.scope(), named.name());
        }
        boolean kept = old != null && (named != null || Naming.identity(old).equals(Naming.identity(type, source)));
        Set<String> exclude = new LinkedHashSet<>(old != null && kept ? old.exclude() : List.of());
        request.exclude().forEach(list -> exclude.addAll(List.of(list.split("\\s*,\\s*"))));
        boolean manual = request.manual() || (old != null && kept && old.manual());
        String repository = request.repository() != null
                ? repositoryId(request.repository())
                : old != null && kept ? old.repository() : null;
        return new Dependency(
                name, type, source, repository, List.copyOf(exclude), manual, true, new Location(Project.MANIFEST, 0));
    }

    private Dependency entry(Whole whole) {
        String spec = request.spec().strip();
        Dependency.Type type = whole.type();
        String source = switch (type) {
            case JAR -> jarPath(spec);
            case PYPI -> spec;
            case HUB -> coordinates(spec.replaceFirst("^" + HUB, "")).toString();
            case MAVEN -> coordinates(spec).toString();
        };
        if (type == Dependency.Type.PYPI && Requirement.read(spec) == null) {
            throw Diagnostic.of(MavenError.INVALID_COORDINATES, "`" + spec + "` is not a PyPI requirement")
                    .hint("write a package and perhaps its version, as in requests==2.32.3")
                    .exception();
        }
        String name = request.name() != null ? request.name() : nameFor(type, source);
        boolean inPlace = name.equals(whole.name()) && request.scope().equals(whole.scope());
        Dependency other = existing(name);
        if (other != null && !inPlace) {
            throw Diagnostic.of(EditError.NAME_TAKEN, "`" + name + "` is " + other.source() + " already")
                    .at(other.location())
                    .hint("choose another name, or edit that entry")
                    .exception();
        } else if (whole.name() != null && !inPlace) {
            Dependency old = edit.find(whole.name(), whole.scope()).get(0).dependency();
            if (name.equals(old.name())) {
                edit.manifest.move(old, whole.scope(), request.scope());
            } else {
                edit.manifest.remove(whole.scope(), old.name());
            }
        }
        String repository = request.repository() == null ? null : repositoryId(request.repository());
        return new Dependency(
                name,
                type,
                source,
                repository,
                request.exclude(),
                request.manual(),
                true,
                new Location(Project.MANIFEST, 0));
    }

    /** {@code group::artifact} is how sbt's and Ammonite's users write a Scala library. */
    private Coordinates coordinates(String spec) {
        String text = spec.replaceFirst("^([^:]+)::([^:]+)", "$1:$2_{scala}");
        if (!text.matches("[^:\\s/]+:[^:\\s/]+(:[^:\\s/]*(:[^:\\s/]+)?)?")) {
            throw Diagnostic.of(MavenError.INVALID_COORDINATES, "invalid coordinates `" + spec + "`")
                    .hint(
                            "write group:artifact[:version[:classifier]], a PyPI requirement, a jar's path, or the name of an entry to change")
                    .exception();
        }
        Coordinates parsed = Coordinates.parse(text.indexOf(':') == text.lastIndexOf(':') ? text + ":" : text);
        return new Coordinates(
                parsed.group(),
                parsed.artifact(),
                parsed.version(),
                Objects.requireNonNullElse(request.classifier(), parsed.classifier()));
    }

    private String jarPath(String typed) {
        Path file = workspace.directory().resolve(typed).normalize();
        return file.startsWith(edit.before.root())
                ? edit.before.root().relativize(file).toString()
                : file.toString();
    }

    /** The name that this library has at this scope or else the project's, which it then overrides; or its own. */
    private String nameFor(Dependency.Type type, String source) {
        List<Dependency> present = new ArrayList<>(edit.before.scopes().getOrDefault(request.scope(), List.of()));
        present.addAll(edit.before.dependencies());
        for (Dependency other : present) {
            if (Naming.identity(other).equals(Naming.identity(type, source))) {
                return other.name();
            }
        }
        String name = Naming.usual(type, source);
        // A wheel and its jar often have one name, and neither is to replace the other.
        boolean wheel = type == Dependency.Type.PYPI;
        boolean taken = Edit.entries(edit.before).stream()
                .map(Edit.Entry::dependency)
                .anyMatch(other -> other.name().equals(name) && (other.type() == Dependency.Type.PYPI) != wheel);
        return taken ? name + (wheel ? "-py" : "-jar") : name;
    }

    private @Nullable Dependency existing(String name) {
        return edit.before.scopes().getOrDefault(request.scope(), List.of()).stream()
                .filter(dependency -> dependency.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** An address is listed under {@code [repositories]}, named after its host. */
    private String repositoryId(String named) {
        String typed = Addresses.of(named, edit.before, workspace.directory());
        if (!typed.contains(":/")) {
            return typed;
        }
        Map<String, Text> known = edit.before.indexes();
        String listed = Addresses.idOf(typed, known);
        if (listed != null) {
            return listed;
        }
        String id = Naming.unused(
                typed.startsWith("file:") && request.spec().startsWith(HUB) ? "hub" : Addresses.hostName(typed),
                known::containsKey);
        edit.manifest.putRepository(id, typed);
        return id;
    }

    /** Resolution alone would pass a library that the runtime answers for, or that is installed by hand. */
    private void validate(Dependency dependency, Versions versions) throws IOException {
        edit.manifest.project();
        for (SparkRuntime runtime :
                dependency.type().hasCoordinates() ? versions.runtimes(request.scope()) : List.<SparkRuntime>of()) {
            Coordinates coordinates = Coordinates.parse(runtime.fill(dependency.source()));
            boolean exact = !coordinates.isRange() && !coordinates.version().endsWith("SNAPSHOT");
            String only = dependency.repository();
            if (exact
                    && new Poms(versions.repositories).read(coordinates, Platform.current(), only) == null
                    && versions.repositories.discover(coordinates, only, bytes -> {}) == null) {
                throw versions.repositories.missing(coordinates, only).exception();
            }
        }
    }

    /** Whether a failure is that of fetching this dependency, and not a mistake in it or another's problem. */
    private boolean isAbout(Diagnostic problem, Dependency dependency) {
        boolean fetching = problem.code() == MavenError.NOT_FOUND || problem.code() instanceof StoreError;
        Location place = problem.location();
        return fetching
                && (place == null
                        || edit.manifest.project().scopes().getOrDefault(request.scope(), List.of()).stream()
                                .anyMatch(saved -> saved.name().equals(dependency.name())
                                        && saved.location().equals(place)));
    }

    private Diagnostic invalid(Diagnostic cause, Dependency dependency, Versions versions, boolean complete)
            throws IOException {
        String typed = complete ? dependency.source() : request.spec();
        String what = cause.code() == MavenError.NOT_FOUND
                ? "not found"
                : cause.code().id().replace('-', ' ');
        List<String> notes = new ArrayList<>(complete ? List.of(cause.message()) : List.of());
        notes.addAll(cause.notes());
        if (cause.code() == MavenError.NOT_FOUND && complete) {
            notes.addAll(suggestions(dependency, versions));
        }
        notes.add("nothing was changed");
        String hint = cause.hint() + ";\n      " + (complete ? "" : "with a version, ") + SAVE_ANYWAY;
        return new Diagnostic(cause.code(), "invalid coordinates `" + typed + "`: " + what, null, notes, hint);
    }

    private List<String> suggestions(Dependency dependency, Versions versions) throws IOException {
        SparkRuntime runtime = versions.runtimes(request.scope()).get(0);
        Coordinates asked = Coordinates.parse(runtime.fill(dependency.source()));
        Coordinates scala =
                new Coordinates(asked.group(), asked.artifact() + "_" + runtime.scalaBinary(), asked.version(), "");
        try {
            for (Coordinates library : List.of(asked, scala)) {
                List<String> near = Releases.near(library, versions.repositories, dependency.repository());
                if (!near.isEmpty()) {
                    return List.of(library.module() + " has versions " + String.join(", ", near));
                }
            }
        } catch (StokerException unlisted) {
            // The first failure is the one to report.
        }
        return List.of();
    }
}
