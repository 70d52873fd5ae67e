package dev.stoker.build;

import dev.stoker.linkage.Repaired;
import dev.stoker.project.Language;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Message;
import dev.stoker.protocol.Text;
import dev.stoker.store.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A pipeline's code, as up to four trees: the project's {@code sources} and {@code functions/}, the pipeline's
 * {@code sources}, and its own folder. Pipelines that have a tree and their libraries in common share its jar.
 */
public final class Sources {
    private static final List<String> MAVEN_FOLDERS = List.of("java", "scala", "resources");

    private final Project project;
    private final boolean python;
    private final int projects;
    private final List<Message.Tree> trees = new ArrayList<>();

    public Sources(Project project, Pipeline pipeline) {
        this.project = project;
        this.python = pipeline.language() == Language.PYTHON;
        addListed(project.sources());
        add("functions", mavenFolders(project.root().resolve("functions/src/main")));
        this.projects = trees.size();
        addListed(pipeline.sources());
        add(pipeline.name(), mavenFolders(project.folderOf(pipeline).resolve("src/main")));
    }

    /** How many of the first trees are the project's. Functions are sought in those. */
    public int projectTrees() {
        return projects;
    }

    public boolean isEmpty() {
        return trees.isEmpty();
    }

    /** The roots of packages, the pipeline's own first. */
    public List<String> folders() {
        List<String> folders = new ArrayList<>();
        for (Message.Tree tree : trees) {
            folders.addAll(0, tree.folders());
        }
        return folders;
    }

    /** The code is compiled against the copy of each class that it gets when it runs. */
    public Message.Compile request(Repaired repaired, List<String> installed) throws IOException {
        List<String> classPath = new ArrayList<>(installed);
        classPath.addAll(repaired.compilePath());
        StateFolder.create(project.root());
        return new Message.Compile(project.root().toString(), trees, classPath);
    }

    private void addListed(List<Text> listed) {
        List<String> names = new ArrayList<>();
        List<String> folders = new ArrayList<>();
        for (Text text : listed) {
            names.add(text.value());
            folders.addAll(packageRoots(text));
        }
        add(String.join(", ", names), folders);
    }

    private void add(String name, List<String> folders) {
        List<String> fresh = new ArrayList<>(folders);
        fresh.removeAll(folders());
        if (!fresh.isEmpty()) {
            String output = Sha256.of(String.join("\n", fresh)).substring(0, 16);
            trees.add(new Message.Tree(
                    name,
                    fresh,
                    StateFolder.of(project.root())
                            .resolve("build")
                            .resolve(output)
                            .toString()));
        }
    }

    /** A listed folder is a Maven module, its {@code src} or {@code src/main}, or else the root of packages itself. */
    private List<String> packageRoots(Text listed) {
        Path folder = project.root().resolve(listed.value()).normalize();
        for (Path main : List.of(folder.resolve("src/main"), folder.resolve("main"), folder)) {
            List<String> folders = main.endsWith("main") ? mavenFolders(main) : List.of();
            if (!folders.isEmpty()) {
                return folders;
            }
        }
        if (!Files.isDirectory(folder) || (!python && project.root().startsWith(folder))) {
            throw Diagnostic.of(BuildError.MISSING_SOURCES, "`" + listed.value() + "` is not a folder of sources")
                    .at(listed.location())
                    .hint("list folders below the project's root, as in sources = [\"src\"]")
                    .exception();
        }
        // For a Python pipeline such a folder holds modules, which no jar needs.
        return python ? List.of() : List.of(folder.toString());
    }

    private static List<String> mavenFolders(Path main) {
        List<String> folders = new ArrayList<>();
        for (String name : MAVEN_FOLDERS) {
            if (Files.isDirectory(main.resolve(name))) {
                folders.add(main.resolve(name).toString());
            }
        }
        return folders;
    }
}
