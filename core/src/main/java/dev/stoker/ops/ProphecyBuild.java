package dev.stoker.ops;

import dev.stoker.adopt.Adoption;
import dev.stoker.adopt.ProphecyPipeline;
import dev.stoker.build.MavenFiles;
import dev.stoker.build.SetupWheel;
import dev.stoker.maven.Platform;
import dev.stoker.plan.Choices;
import dev.stoker.project.Manifest;
import dev.stoker.project.ManifestEditor;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.StateFolder;
import dev.stoker.python.SetupScript;
import dev.stoker.store.Aside;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds a Prophecy project that has no manifest, and puts each artifact where Prophecy Build Tool does. */
public final class ProphecyBuild {
    private final Workspace workspace;
    private final Path root;

    /** Holds the manifest and the lock of Scala pipelines, and their compiled code. */
    private final Path aside;

    private ProphecyBuild(Workspace workspace) {
        this.workspace = workspace;
        this.root = workspace.directory();
        this.aside = StateFolder.of(root).resolve("prophecy");
    }

    public static boolean isFor(Path folder) {
        return Adoption.isProphecy(folder) && !Files.exists(folder.resolve(Project.MANIFEST));
    }

    /** As {@link Build#of}. */
    public static List<Build.Built> of(Workspace workspace, Choices choices, Platform platform, boolean withPom)
            throws IOException {
        return new ProphecyBuild(workspace)
                .perform(choices, platform, withPom ? new MavenFiles(workspace.variables()) : null);
    }

    private List<Build.Built> perform(Choices choices, Platform platform, @Nullable MavenFiles mavenFiles)
            throws IOException {
        Files.createDirectories(StateFolder.create(root).resolve(aside));
        Adoption adoption = new Adoption(
                aside, null, null, workspace.cache(), workspace.policy().offline(), workspace.reporter());
        List<ProphecyPipeline> pipelines = adoption.prophecy(root, choices.pipelines());
        String manifest = adoption.draft().writeTo(new ManifestEditor(aside, ""));
        adoption.draft()
                .omissions()
                .forEach(omission -> workspace.reporter().warn(omission.location() + ": " + omission.what()));
        if (pipelines.isEmpty()) {
            return List.of();
        } else if (!pipelines.get(0).jar().isEmpty()) {
            return jars(pipelines, manifest, choices, platform);
        }
        Project project = Manifest.parse(aside, manifest);
        SetupScript scripts = adoption.setupScript();
        List<SetupWheel> wheels = pipelines.parallelStream()
                .map(pipeline -> wheel(pipeline, scripts))
                .toList();
        List<Build.Built> all = new ArrayList<>();
        for (int index = 0; index < wheels.size(); index++) {
            SetupWheel wheel = wheels.get(index);
            if (mavenFiles != null) {
                Pipeline pipeline =
                        project.pipeline(String.valueOf(pipelines.get(index).drafted()));
                mavenFiles.addTo(wheel.wheel(), project, pipeline, workspace.runtimeOf(pipeline), List.of());
            }
            Build.Built built =
                    new Build.Built(pipelines.get(index).name(), Map.of("wheel", wheel.file()), "", wheel.write());
            built.report(root, workspace.reporter());
            all.add(built);
        }
        return all;
    }

    private SetupWheel wheel(ProphecyPipeline pipeline, SetupScript scripts) {
        try {
            Path script = pipeline.code().resolve("setup.py");
            return new SetupWheel(root, script, scripts.describe(script), pipeline.name());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private List<Build.Built> jars(
            List<ProphecyPipeline> pipelines, String manifest, Choices choices, Platform platform) throws IOException {
        Aside.write(aside.resolve(Project.MANIFEST), manifest.getBytes(StandardCharsets.UTF_8));
        List<Build.Built> all = new ArrayList<>();
        for (Build.Built built : Build.of(workspace.in(aside), choices.of(List.of()), platform, false)) {
            ProphecyPipeline pipeline = pipelines.stream()
                    .filter(each -> built.pipeline().equals(each.drafted()))
                    .findFirst()
                    .orElseThrow();
            Path made = Objects.requireNonNull(built.files().get("jar"));
            Path jar = pipeline.code()
                    .resolve("target")
                    .resolve(Path.of(pipeline.jar()).getFileName());
            boolean changed = !Files.exists(jar) || Files.mismatch(made, jar) >= 0;
            if (changed) {
                Aside.create(jar, copy -> Files.copy(made, copy));
            }
            all.add(new Build.Built(pipeline.name(), Map.of("jar", jar), "", changed));
        }
        return all;
    }
}
