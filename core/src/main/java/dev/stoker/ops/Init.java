package dev.stoker.ops;

import dev.stoker.project.Language;
import dev.stoker.project.Lock;
import dev.stoker.project.Manifest;
import dev.stoker.project.Project;
import dev.stoker.project.ProjectError;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;

/** Starts a project with one pipeline that runs as it is. No file that is there is touched. */
public final class Init {
    private Init() {}

    /** With no name the folder's is used, and with no runtime the newest. */
    public static void in(
            Workspace workspace, Path root, Language language, @Nullable String name, @Nullable String runtime)
            throws IOException {
        if (Files.exists(root.resolve(Project.MANIFEST))) {
            throw Diagnostic.of(ProjectError.PROJECT_EXISTS, root + " is a project already")
                    .hint("add a [pipelines.NAME] table to its " + Project.MANIFEST + ", or name another folder")
                    .exception();
        }
        List<SparkRuntime> all = workspace.catalog().apache();
        String id = runtime == null
                ? all.getLast().id()
                : workspace.catalog().get(runtime, null).id();
        String chosen = name != null ? name : String.valueOf(root.getFileName());

        Map<String, String> files = new LinkedHashMap<>();
        files.put(".gitignore", template("gitignore"));
        files.put("data/orders.csv", template("orders.csv"));
        switch (language) {
            case PYTHON -> files.put("pipelines/totals/totals.py", template("totals.py"));
            case SQL -> files.put("pipelines/totals/query.sql", template("query.sql"));
            case JAVA -> files.put("pipelines/totals/src/main/java/Totals.java", template("Totals.java.txt"));
            case SCALA -> files.put("pipelines/totals/src/main/scala/Totals.scala", template("Totals.scala.txt"));
        }
        String header = "[project]\nname = \"" + Toml.tomlEscape(chosen) + "\"\nversion = \"0.1.0\"\nruntime = \"" + id
                + "\"\n";
        files.put(Project.MANIFEST, header + template(language.id() + ".toml"));
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = root.resolve(file.getKey());
            if (!Files.exists(path)) {
                Files.createDirectories(path.getParent());
                Files.writeString(path, file.getValue(), StandardOpenOption.CREATE_NEW);
            } else if (!file.getKey().equals(".gitignore")) {
                workspace.reporter().warn(file.getKey() + " is there already, and is kept");
            }
        }
        workspace.buildFiles().prepare(Manifest.read(root), Lock.EMPTY).perform();
        workspace.reporter().status("Created", "project `" + chosen + "` on Spark " + id + "; try `stoker run`");
    }

    private static String template(String name) {
        return Resource.text(Init.class, "init/" + name);
    }
}
