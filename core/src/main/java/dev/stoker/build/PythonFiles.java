package dev.stoker.build;

import dev.stoker.plan.Plan;
import dev.stoker.project.Project;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.python.Modules;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** The files of a Python pipeline that belong in its wheel: its folders of imports, laid over one another. */
public final class PythonFiles {
    /** By path in the wheel. */
    final NavigableMap<String, Path> files;

    /** Those that were left out because they look like secrets. */
    final Set<Path> secrets;

    final Path script;
    private final Path root;
    private final Modules modules;
    private final Selection selection;
    private final List<Path> folders;
    /** The script, the modules that its imports lead to, and the folders around them. No rule leaves these out. */
    private final Set<Path> needed;

    /** {@code path} is that of {@link Modules#path}, and then the folders of {@code packages} from a hub. */
    public PythonFiles(Project project, Plan plan, List<String> path, List<Path> packages, Modules modules)
            throws IOException {
        this.root = project.root();
        this.modules = modules;
        List<Data> data = new ArrayList<>(plan.inputs());
        data.addAll(plan.outputs());
        this.selection = new Selection(root, "wheel", data);
        this.files = selection.files;
        this.secrets = selection.secrets;
        this.folders = selection.folders;
        this.needed = selection.needed;
        this.script = modules.texts().keySet().iterator().next();
        for (Path module : modules.texts().keySet()) {
            for (Path above = module; above != null; above = above.getParent()) {
                needed.add(above);
            }
        }

        List<Path> listed = new ArrayList<>(List.of(project.folderOf(plan.pipeline())));
        for (List<Text> sources : List.of(plan.pipeline().sources(), project.sources())) {
            for (Text source : sources) {
                listed.add(root.resolve(source.value()).normalize());
            }
        }
        listed.addAll(packages);
        for (String folder : path) {
            folders.add(Path.of(folder));
        }
        for (Path folder : folders) {
            addFolder(folder, isAllCode(folder, listed));
        }
    }

    /** Returns the files that the modules do not import but may open, by their paths in the wheel. */
    public static Map<String, Path> listResources(Project project, Plan plan, List<String> path, Modules modules)
            throws IOException {
        try {
            Map<String, Path> resources = new TreeMap<>(new PythonFiles(project, plan, path, List.of(), modules).files);
            resources.values().removeAll(modules.texts().keySet());
            return resources;
        } catch (StokerException tooLarge) {
            // Such a pipeline can run, though it cannot be built.
            return Map.of();
        }
    }

    /** The project's root, and a folder that is on the path only for a package in it, hold much else. */
    private boolean isAllCode(Path folder, List<Path> listed) {
        boolean isListed = false;
        for (Path each : listed) {
            isListed |= folder.startsWith(each);
        }
        return !root.startsWith(folder)
                && (folder.equals(folders.get(0)) || (isListed && !Selection.isPackage(folder)));
    }

    private void addFolder(Path folder, boolean whole) throws IOException {
        Set<String> earlier = new HashSet<>(files.keySet());
        for (String name : Selection.namesIn(folder)) {
            Path child = folder.resolve(name);
            String module = name.endsWith(".py") ? name.substring(0, name.length() - ".py".length()) : name;
            boolean imported = child.equals(script) || (needed.contains(child) && modules.imports(module));
            boolean listedPackage = folders.indexOf(child) > 0 && Selection.isPackage(child);
            boolean hidden = earlier.contains(module + ".py") || earlier.contains(module + "/__init__.py");
            if (!hidden && (imported || listedPackage || (whole && !Selection.BUILD_FILES.contains(name)))) {
                selection.add(child, name, imported || listedPackage);
            }
        }
    }
}
