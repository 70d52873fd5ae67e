package dev.stoker.ops;

import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.Manifest;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.Scope;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.store.Aside;
import dev.stoker.template.BuildFiles;
import dev.stoker.template.Kind;
import dev.stoker.template.OwnFiles;
import dev.stoker.template.TemplateError;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gives the user the templates of build files, and takes the user's build files over. */
public final class Templates {
    private Templates() {}

    /** Copies the named template, or those that the pipelines use. One that is there stays. */
    public static void copy(Workspace workspace, @Nullable String name) throws IOException {
        Project project = Manifest.read(workspace.root());
        Set<Kind> kinds = new TreeSet<>();
        for (Kind kind : Kind.values()) {
            boolean used = project.pipelines().values().stream().anyMatch(pipeline -> Kind.of(pipeline) == kind);
            if (name == null ? used : kind.fileName().equals(name)) {
                kinds.add(kind);
            }
        }
        if (kinds.isEmpty() && name != null) {
            throw Diagnostic.of(TemplateError.UNKNOWN_TEMPLATE, "there is no template `" + name + "`")
                    .hint("name pom.xml or setup.py")
                    .exception();
        }
        for (Kind kind : kinds.isEmpty() ? List.of(Kind.values()) : kinds) {
            Path file = kind.templateOf(project);
            if (Files.exists(file)) {
                workspace.reporter().warn(project.root().relativize(file) + " is there already, and is kept");
            } else {
                Files.createDirectories(file.getParent());
                Files.writeString(file, kind.defaultTemplate(), StandardOpenOption.CREATE_NEW);
                workspace
                        .reporter()
                        .status("Created", project.root().relativize(file) + "; edit it, then run `stoker lock`");
            }
        }
        if (project.hasOwnBuildFiles()) {
            workspace.reporter().warn("templates are not used while stoker.toml says templates = false");
        }
    }

    /**
     * Moves the dependencies of the build files that the user wrote or edited into the manifest, then generates those
     * files. Each is kept under another name.
     */
    public static Project takeOver(Workspace workspace) throws IOException {
        try (Edit edit = new Edit(workspace)) {
            edit.manifest.switchTemplatesOn();
            List<Path> files = new ArrayList<>();
            List<String> moved = new ArrayList<>();
            for (Pipeline pipeline : edit.before.pipelines().values()) {
                Kind kind = Kind.of(pipeline);
                if (kind != null && BuildFiles.isUsers(kind.fileOf(edit.before, pipeline))) {
                    files.add(kind.fileOf(edit.before, pipeline));
                    OwnFiles.Additions additions =
                            workspace.ownFiles().additions(edit.manifest.project(), pipeline, kind, false);
                    additions.repositories().forEach((id, address) -> edit.manifest.putRepository(id, address.value()));
                    put(edit, Scope.of(pipeline.name()), additions.forRuns(), moved);
                    put(edit, Scope.DEV, additions.forTests(), moved);
                }
            }
            Project project = edit.manifest.project();
            Lock lock = edit.resolve(Set.of());
            // A broken template is to show before any file has moved.
            workspace.silent().buildFiles().prepare(project, lock);
            edit.save(null);
            moved.forEach(entry -> workspace.reporter().status("Moved", entry));
            for (Path file : files) {
                Path copy = file.resolveSibling(file.getFileName() + ".orig");
                for (int number = 2; Files.exists(copy); number++) {
                    copy = file.resolveSibling(file.getFileName() + ".orig" + number);
                }
                Files.move(file, copy);
                workspace
                        .reporter()
                        .warn(project.root().relativize(file) + " is now generated, and yours is kept as "
                                + copy.getFileName() + "; all else in it belongs in templates/" + file.getFileName());
            }
            workspace.ownFiles().forget(project);
            workspace.environments().save(project, lock);
            return project;
        }
    }

    /** From now on the pipelines' build files are the user's. {@link #takeOver} turns templates on again. */
    public static void turnOff(Workspace workspace) throws IOException {
        try (Edit edit = Edit.of(workspace)) {
            edit.manifest.switchTemplatesOff();
            edit.save(null);
            workspace.reporter().status("Turned off", "the templates; pom.xml and setup.py are now yours to edit");
        }
    }

    /** By pipeline, the files that this template would give. It throws if the template is broken. */
    public static Map<String, String> preview(Workspace workspace, Kind kind, String template) throws IOException {
        Project project = workspace.project();
        return preview(workspace, project, workspace.environments().resolve(project, Set.of()), kind, template);
    }

    /**
     * Saves the project's own template, or with null deletes it, and generates the files again.
     *
     * @param revision the {@link Revision} of the template that was edited
     */
    public static void save(Workspace workspace, Kind kind, @Nullable String template, String revision)
            throws IOException {
        try (Edit edit = Edit.of(workspace)) {
            Path file = kind.templateOf(edit.before);
            Lock lock = edit.resolve(Set.of());
            if (template != null) {
                preview(workspace, edit.project(), lock, kind, template);
            }
            Revision.require(edit.before.root(), file, revision);
            if (template == null) {
                Files.deleteIfExists(file);
            } else {
                Aside.write(Files.exists(file) ? file.toRealPath() : file, template.getBytes(StandardCharsets.UTF_8));
            }
            edit.save(lock);
            workspace.reporter().status(template == null ? "Removed" : "Saved", "templates/" + kind.fileName());
        }
    }

    private static Map<String, String> preview(
            Workspace workspace, Project project, Lock lock, Kind kind, String template) throws IOException {
        Map<String, String> files = new LinkedHashMap<>();
        for (Pipeline pipeline : project.pipelines().values()) {
            if (Kind.of(pipeline) == kind) {
                files.put(pipeline.name(), workspace.buildFiles().preview(project, pipeline, kind, lock, template));
            }
        }
        return files;
    }

    private static void put(Edit edit, Scope scope, List<Dependency> dependencies, List<String> moved) {
        for (Dependency dependency : dependencies) {
            edit.manifest.put(scope, dependency);
            moved.add(dependency.source() + " from " + dependency.location().file() + " to " + scope + " scope");
        }
    }
}
