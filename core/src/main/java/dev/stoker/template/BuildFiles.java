package dev.stoker.template;

import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.StateFolder;
import dev.stoker.protocol.FileStamp;
import dev.stoker.protocol.Text;
import dev.stoker.python.SetupScript;
import dev.stoker.report.Reporter;
import dev.stoker.resolve.Environments;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Keeps each pipeline's generated build file in step with the lock. A file with the user's changes is left alone. */
public final class BuildFiles implements Environments.Follower {
    private final Cache cache;
    private final Reporter reporter;
    private final Path installation;

    /** {@code installation} is any file that changes when Stoker does, and with it the default templates. */
    public BuildFiles(Cache cache, Reporter reporter, Path installation) {
        this.cache = cache;
        this.reporter = reporter;
        this.installation = installation;
    }

    @Override
    public Environments.Writing prepare(Project project, Lock lock) throws IOException {
        Path memory = StateFolder.of(project.root()).resolve("build-files");
        String state = project.hasOwnBuildFiles() ? "" : state(project);
        // The lock may not have been written yet, so the stamp of its file would not do.
        String locked = "\n" + fingerprint(lock);
        if (state.isEmpty() || (Files.exists(memory) && Files.readString(memory).equals(state + locked))) {
            return () -> {};
        }
        Map<Path, String> texts = new LinkedHashMap<>();
        List<String> warnings = new ArrayList<>();
        for (Pipeline pipeline : project.pipelines().values()) {
            Kind kind = Kind.of(pipeline);
            if (kind == null) {
                continue;
            }
            String text = text(project, pipeline, kind, lock, new Template(project, kind));
            Path file = kind.fileOf(project, pipeline);
            Seal seal = Files.exists(file) ? Seal.of(file) : null;
            if (seal != null && Seal.checksum(text).equals(seal.written())) {
                continue;
            }
            if (seal == null || seal.isIntact()) {
                texts.put(file, Seal.append(kind, text));
            } else {
                warnings.add(leftAlone(project.root().relativize(file), seal));
            }
        }
        return () -> {
            for (Map.Entry<Path, String> file : texts.entrySet()) {
                Aside.write(file.getKey(), file.getValue().getBytes(StandardCharsets.UTF_8));
            }
            warnings.forEach(reporter::warn);
            StateFolder.create(project.root());
            Aside.create(memory, aside -> Files.writeString(aside, state(project) + locked));
        };
    }

    private static String leftAlone(Path file, Seal seal) {
        return file + (seal.written() == null ? " was not written by Stoker" : " has been edited")
                + ", so it is left as it is and does not follow stoker.toml; `stoker template --adopt` moves its"
                + " dependencies there and generates it, and templates = false makes it the source of truth";
    }

    /** Whether this build file is there, and is not as Stoker wrote it. */
    public static boolean isUsers(Path file) throws IOException {
        return Files.exists(file) && !Seal.of(file).isIntact();
    }

    /** The file that this template would give the pipeline. Nothing is written. */
    public String preview(Project project, Pipeline pipeline, Kind kind, Lock lock, String template)
            throws IOException {
        boolean usual = template.equals(kind.defaultTemplate());
        return text(project, pipeline, kind, lock, new Template(kind, usual ? null : template));
    }

    private String text(Project project, Pipeline pipeline, Kind kind, Lock lock, Template template)
            throws IOException {
        SparkRuntime runtime = Catalog.of(cache)
                .get(pipeline.runtime().value(), pipeline.runtime().location());
        Map<String, Object> values = new TreeMap<>(Map.of(
                "project", project.name(),
                "pipeline", pipeline.name(),
                "version", project.version(),
                "main", pipeline.main().value(),
                "spark", runtime.spark(),
                "scala", runtime.scala(),
                "scalaBinary", runtime.scalaBinary(),
                "java", runtime.java()));
        if (kind == Kind.POM) {
            PomValues.add(values, project, pipeline, runtime, lock);
            if (template.isCustom()) {
                template.checkPom(values);
            }
        } else {
            SetupValues.add(values, project, pipeline, runtime, lock);
            if (template.isCustom()) {
                template.checkSetup(values, new SetupScript(project.root(), runtime, cache, true, reporter), cache);
            }
        }
        return template.fill(values);
    }

    /** All that the files depend on but the lock, and they themselves. Empty if the project has none. */
    private String state(Project project) throws IOException {
        List<Path> files = new ArrayList<>();
        List<Text> shared = new ArrayList<>(project.sources());
        for (Pipeline pipeline : project.pipelines().values()) {
            Kind kind = Kind.of(pipeline);
            if (kind != null) {
                files.addAll(List.of(kind.fileOf(project, pipeline), kind.templateOf(project)));
                addLayout(project.folderOf(pipeline), files);
                shared.addAll(pipeline.sources());
            }
        }
        if (files.isEmpty()) {
            return "";
        }
        files.add(project.root().resolve("functions/src/main"));
        for (Text folder : shared) {
            addLayout(project.root().resolve(folder.value()), files);
        }

        StringBuilder state = new StringBuilder(FileStamp.read(installation));
        state.append(' ').append(FileStamp.read(project.root().resolve(Project.MANIFEST)));
        for (Path file : files) {
            state.append(' ').append(FileStamp.read(file));
        }
        return state.toString();
    }

    /** The folders whose stamps change when a kind of source is first added. */
    private static void addLayout(Path folder, List<Path> files) {
        for (String part : List.of("src/main", "src/test", "main", "test")) {
            files.add(folder.resolve(part));
        }
        if (folder.endsWith("main")) {
            files.addAll(List.of(folder, folder.resolveSibling("test")));
        }
    }

    /** Records' own hash codes would cost a command more to link than all the rest of this. */
    private static int fingerprint(Lock lock) {
        List<Object> parts = new ArrayList<>(lock.artifacts().keySet());
        for (Lock.Resolution resolution : lock.resolutions()) {
            parts.add(resolution.runtime() + resolution.usedBy());
            resolution.roots().forEach(root -> parts.add(root.name() + root.request() + root.library()));
        }
        lock.python().forEach(packages -> parts.add("" + packages.usedBy() + packages.requests() + packages.pins()));
        return parts.hashCode();
    }
}
