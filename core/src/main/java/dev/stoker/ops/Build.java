package dev.stoker.ops;

import dev.stoker.build.Bundle;
import dev.stoker.build.Content;
import dev.stoker.build.MavenFiles;
import dev.stoker.build.PropertiesFile;
import dev.stoker.build.PythonBundle;
import dev.stoker.build.PythonFiles;
import dev.stoker.build.Submit;
import dev.stoker.functions.Functions;
import dev.stoker.linkage.Linked;
import dev.stoker.maven.Platform;
import dev.stoker.plan.Choices;
import dev.stoker.plan.Plan;
import dev.stoker.project.Dependency;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.report.Amounts;
import dev.stoker.report.Reporter;
import dev.stoker.resolve.Environment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes, for each pipeline, a jar or a wheel, and what else {@code spark-submit} needs to run it. */
public final class Build {

    private final Workspace workspace;
    private final Project project;
    private final Choices choices;
    private final @Nullable MavenFiles mavenFiles;

    /**
     * What was made of one pipeline.
     *
     * @param files by kind: {@code wheel}, {@code modules}, {@code script}, {@code jar} and {@code properties}
     * @param submit the command that runs them
     * @param changed false if they were up to date
     */
    public record Built(String pipeline, Map<String, Path> files, String submit, boolean changed) {
        void report(Path root, Reporter reporter) throws IOException {
            Path main = files.values().iterator().next();
            reporter.status(
                    changed ? "Built" : "Fresh", root.relativize(main) + " (" + Amounts.bytes(Files.size(main)) + ")");
        }
    }

    /** A pipeline that nothing but the disk can keep from being built. */
    private record Ready(
            Plan plan,
            ArtifactSettings settings,
            Bundle bundle,
            @Nullable PythonBundle python) {}

    private Build(Workspace workspace, Choices choices, @Nullable MavenFiles mavenFiles) throws IOException {
        this.workspace = workspace;
        this.project = workspace.project();
        this.choices = choices;
        this.mavenFiles = mavenFiles;
    }

    /**
     * Builds the named pipelines, or all; or none, if there is an error in one.
     *
     * @param withPom whether wheels list their Maven dependencies
     */
    public static List<Built> of(Workspace workspace, Choices choices, Platform platform, boolean withPom)
            throws IOException {
        LastBuild last = new LastBuild(workspace, request(workspace, choices) + platform + withPom);
        List<Built> same = last.repeat();
        if (same != null) {
            return same;
        }
        Workspace noted = workspace.reportingTo(last);
        Build build = new Build(noted, choices, withPom ? new MavenFiles(workspace.variables()) : null);
        List<Check.Checked> checked = new Check(noted, build.project, choices, platform).perform();
        List<Diagnostic> errors = new ArrayList<>();
        List<Ready> ready = new ArrayList<>();
        for (Check.Checked each : checked) {
            errors.addAll(each.report().errors());
            Linked linked = each.linked();
            if (linked != null) {
                // A run can try its luck without a library; an artifact is used where nobody reads the warning.
                for (Dependency dependency : each.unreached()) {
                    errors.add(Installed.notLocked(dependency));
                }
                try {
                    ready.add(build.prepare(each.plan(), linked, each.python()));
                } catch (StokerException wrong) {
                    errors.addAll(wrong.diagnostics());
                }
            }
        }
        StokerException.throwIfAny(Check.distinct(errors));
        List<Built> built = ready.parallelStream().map(build::write).toList();
        if (ready.stream().allMatch(each -> !each.settings().timeDependent && build.isRepeatable(each.plan()))) {
            last.remember(built);
        }
        return built;
    }

    private static String request(Workspace workspace, Choices choices) {
        StringBuilder request = new StringBuilder(Path.of("").toAbsolutePath() + "\0" + choices.pipelines());
        request.append(choices.profile()).append(workspace.policy().locked());
        for (Map<String, Text> pairs :
                List.of(choices.overrides().conf(), choices.overrides().params())) {
            request.append('\n');
            for (Map.Entry<String, Text> pair : pairs.entrySet()) {
                request.append(pair.getKey() + "=" + pair.getValue().value() + "\0");
            }
        }
        return request.toString();
    }

    /** Whether the result depends on no file that {@link LastBuild} does not watch. */
    private boolean isRepeatable(Plan plan) {
        Pipeline pipeline = plan.pipeline();
        List<String> paths = new ArrayList<>(List.of(pipeline.main().value()));
        for (List<Text> texts : List.of(project.sources(), pipeline.sources(), pipeline.files())) {
            for (Text text : texts) {
                paths.add(text.value());
            }
        }
        for (Dependency dependency : project.dependenciesOf(pipeline)) {
            if (dependency.type() == Dependency.Type.JAR) {
                paths.add(dependency.source());
            }
        }
        for (String path : paths) {
            if (path.contains("{") || !LastBuild.watches(path)) {
                return false;
            }
        }
        // The user's own build file can read any other, as a POM does its parent.
        return !project.hasOwnBuildFiles()
                && !plan.conf().containsKey("spark.driver.extraClassPath")
                && plan.site().variables().isEmpty();
    }

    private Ready prepare(Plan plan, Linked linked, @Nullable PythonSide side) throws IOException {
        Bundle bundle = new Bundle(project, plan.pipeline(), linked, workspace.cache(), workspace.driverJar());
        Environment environment = linked.repaired().published();
        ArtifactSettings settings = new ArtifactSettings(workspace, project, choices, plan, environment, bundle);
        if (side == null) {
            return new Ready(plan, settings, bundle, null);
        }
        PythonBundle python = new PythonBundle(
                project,
                plan,
                bundle,
                new PythonFiles(project, plan, side.path, side.hub.pythonFolders(), side.modules),
                side.packages,
                Objects.requireNonNull(side.installed));
        if (!side.hub.functions().isEmpty()) {
            python.wheel().addForPip(Functions.moduleName(project) + ".jar", new Content.Copied(bundle.jar()));
        }
        if (mavenFiles != null) {
            mavenFiles.addTo(python.wheel(), project, plan.pipeline(), environment);
        }
        return new Ready(plan, settings, bundle, python);
    }

    private Built write(Ready ready) {
        Plan plan = ready.plan();
        Bundle bundle = ready.bundle();
        PythonBundle python = ready.python();
        ArtifactSettings settings = ready.settings();
        try {
            Map<String, Path> files = new LinkedHashMap<>();
            boolean changed;
            if (python != null) {
                changed = python.write(workspace.reporter());
                files.putAll(python.files());
            } else if (plan.program() instanceof Program.Sql sql) {
                changed = bundle.writeSql(settings.createSqlJob(sql));
            } else {
                changed = bundle.write(plan.pipeline().main().value());
            }
            if (python == null || bundle.hasClasses()) {
                files.put("jar", bundle.jar());
            }
            PropertiesFile.write(bundle, plan, settings.constantConf, settings.variableConf);
            for (String key : settings.omittedKeys) {
                workspace.reporter().warn("`" + key + "` holds a credential: give it to spark-submit with --conf");
            }
            for (String name : settings.omittedVariables) {
                workspace.reporter().warn("the variable " + name + " holds a credential: export it for spark-submit");
            }
            files.put("properties", bundle.properties());
            String submit =
                    Submit.line(project.root(), files, plan.program(), settings.commandConf, settings.commandEnv);
            Built built = new Built(plan.name(), files, submit, changed);
            built.report(project.root(), workspace.reporter());
            return built;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
