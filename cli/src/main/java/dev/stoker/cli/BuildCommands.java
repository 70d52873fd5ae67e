package dev.stoker.cli;

import dev.stoker.maven.Platform;
import dev.stoker.ops.Build;
import dev.stoker.ops.Check;
import dev.stoker.ops.ProphecyBuild;
import dev.stoker.ops.Workspace;
import dev.stoker.plan.Choices;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import dev.stoker.report.Amounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.cli.Option;

/** {@code check}, {@code build} and {@code build-v2}. */
final class BuildCommands {
    private static final Option PLATFORM =
            Command.value("platform", "P", "Take native artifacts for this platform; linux-x86_64 by default");
    private static final Option ADD_POM_XML =
            Command.flag("add-pom-xml-python", "Put MAVEN_COORDINATES and pom.xml into each wheel");
    private static final Option ADD_POM = Command.flag("add-pom-python", "The same as --add-pom-xml-python");
    private static final Option PATH = Command.value("path", "DIR", "The project");
    private static final Option PIPELINES = Command.value("pipelines", "A,B", "Build only these");

    static final List<Command> ALL = List.of(
            new Command(
                    "check",
                    "[PIPELINE...]",
                    "Find what would break, without starting Spark",
                    List.of(Invocation.CLUSTER, Invocation.PARAM, Invocation.CONF),
                    BuildCommands::check),
            new Command(
                    "build",
                    "[PIPELINE...]",
                    "Make jars and wheels in dist/, and print their spark-submit lines",
                    List.of(Invocation.PARAM, Invocation.CONF, PLATFORM, ADD_POM_XML, ADD_POM),
                    BuildCommands::build),
            new Command(
                    "build-v2",
                    "",
                    "The same as build, with the options of Prophecy Build Tool",
                    List.of(PATH, PIPELINES, Invocation.PARAM, Invocation.CONF, PLATFORM, ADD_POM_XML, ADD_POM),
                    BuildCommands::buildV2));

    private BuildCommands() {}

    private static ExitStatus check(Invocation invocation) throws IOException {
        List<Check.Report> reports = Check.of(invocation.workspace(), invocation.choices());
        List<Diagnostic> errors = new ArrayList<>();
        List<Map<String, Object>> document = new ArrayList<>();
        for (Check.Report report : reports) {
            errors.addAll(report.errors());
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("pipeline", report.pipeline());
            fields.put(
                    "errors", report.errors().stream().map(BuildCommands::json).toList());
            fields.put("repairs", Check.json(report.repairs()));
            document.add(fields);
        }
        Shell shell = invocation.shell();
        if (invocation.wantsJson()) {
            shell.json(document);
        }
        if (errors.isEmpty()) {
            shell.status("Finished", "no errors in " + Amounts.count(reports.size(), "pipeline"));
            return ExitStatus.DONE;
        }
        shell.errors(Check.distinct(errors));
        return ExitStatus.FAILED;
    }

    private static Map<String, Object> json(Diagnostic error) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("code", error.code().id());
        fields.put("message", error.message());
        fields.put("location", Objects.toString(error.location(), null));
        fields.put("notes", error.notes());
        fields.put("hint", error.hint());
        return fields;
    }

    private static ExitStatus build(Invocation invocation) throws IOException {
        return build(invocation, invocation.workspace(), invocation.choices(), false);
    }

    private static ExitStatus buildV2(Invocation invocation) throws IOException {
        Path folder = invocation.directory().resolve(Objects.requireNonNullElse(invocation.value(PATH), ""));
        if (!Files.isDirectory(folder)) {
            throw Invocation.usage("there is no folder " + folder, "`--path` names the project's folder");
        }
        List<String> pipelines = new ArrayList<>();
        for (String name : String.join(",", invocation.values(PIPELINES)).split(",", -1)) {
            if (!name.isBlank()) {
                pipelines.add(name.strip());
            }
        }
        return build(
                invocation,
                invocation.workspace().in(folder.toRealPath()),
                invocation.choices().of(pipelines),
                ProphecyBuild.isFor(folder));
    }

    private static ExitStatus build(Invocation invocation, Workspace workspace, Choices choices, boolean inProphecy)
            throws IOException {
        Platform platform = Platform.named(new Text(
                Objects.requireNonNullElse(invocation.value(PLATFORM), "linux"), new Location("--platform", 0)));
        boolean withPom = invocation.has(ADD_POM_XML) || invocation.has(ADD_POM);
        List<Map<String, Object>> document = new ArrayList<>();
        for (Build.Built built : inProphecy
                ? ProphecyBuild.of(workspace, choices, platform, withPom)
                : Build.of(workspace, choices, platform, withPom)) {
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("pipeline", built.pipeline());
            for (Map.Entry<String, Path> file : built.files().entrySet()) {
                fields.put(file.getKey(), file.getValue().toString());
            }
            fields.put("submit", built.submit());
            fields.put("changed", built.changed());
            document.add(fields);
            if (!invocation.wantsJson()) {
                invocation
                        .shell()
                        .print(
                                inProphecy
                                        ? built.files()
                                                .values()
                                                .iterator()
                                                .next()
                                                .toString()
                                        : built.submit());
            }
        }
        return invocation.done(document);
    }
}
