package dev.stoker.build;

import dev.stoker.project.Project;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Text;
import dev.stoker.python.Modules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The files of a project's shared code that may go into a package, by the rules of a wheel. */
public final class SharedFiles {
    /** Where a package's jar has all that is not for the class path. */
    public static final String FOLDER = "META-INF/stoker-package/";

    private final Selection python;
    private final Selection jvm;

    /** {@code jvmFolders} are the roots of its packages, and {@code data} is all that its pipelines read and write. */
    public SharedFiles(Project project, List<String> jvmFolders, List<Data> data) throws IOException {
        this.python = new Selection(project.root(), "package", data);
        this.jvm = new Selection(project.root(), "package", data);
        for (Text source : project.sources()) {
            addModules(project.root().resolve(source.value()).normalize());
        }
        for (String folder : jvmFolders) {
            for (String name : Selection.namesIn(Path.of(folder))) {
                Path child = Path.of(folder, name);
                if (!Files.isRegularFile(child) || !Selection.BUILD_FILES.contains(name)) {
                    jvm.add(child, name, true);
                }
            }
        }
        jvm.files.values().removeAll(new HashSet<>(python.files.values()));
    }

    private void addModules(Path listed) throws IOException {
        if (Selection.isPackage(listed)) {
            python.add(listed, listed.getFileName().toString(), true);
            return;
        }
        for (String root : Modules.roots(List.of(listed))) {
            python.folders.add(Path.of(root));
        }
        for (String root : Modules.roots(List.of(listed))) {
            for (String name : Selection.namesIn(Path.of(root))) {
                if (Selection.BUILD_FILES.contains(name)) {
                    continue;
                }
                python.add(Path.of(root, name), name, false);
                // Beside Python's modules, a folder of sources may have Java's packages.
                Map<String, Path> inside = python.files.subMap(name + "/", name + "0");
                if (inside.keySet().stream().noneMatch(path -> path.endsWith(".py"))) {
                    inside.clear();
                }
            }
        }
        python.files.keySet().removeIf(path -> path.endsWith(".java") || path.endsWith(".scala"));
        if (python.files.keySet().stream().noneMatch(path -> path.endsWith(".py"))) {
            python.files.clear();
        }
    }

    /** Python's modules and the files beside them, by path from the root of imports. */
    public Map<String, Path> modules() {
        return python.files;
    }

    /** Whether a resource of this name may be on the class path. */
    public boolean hasResource(String name) {
        Path file = python.files.get(name);
        // A file at the top of a folder of both languages may be meant for either.
        return jvm.files.containsKey(name) || (file != null && !name.contains("/") && !name.endsWith(".py"));
    }

    /** Those that were left out because they look like secrets. */
    public Set<Path> secrets() {
        Set<Path> secrets = new TreeSet<>(python.secrets);
        secrets.addAll(jvm.secrets);
        return secrets;
    }
}
