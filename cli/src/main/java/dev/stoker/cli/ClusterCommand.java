package dev.stoker.cli;

import dev.stoker.ops.ClusterCheck;
import dev.stoker.plan.Choices;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.cluster.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code cluster check}. */
final class ClusterCommand {

    static final Command CHECK = new Command(
            "cluster check",
            "NAME",
            "Ask an executor for its versions and jars, and report what differs from the declared runtime",
            List.of(),
            ClusterCommand::check);

    private ClusterCommand() {}

    private static ExitStatus check(Invocation invocation) throws IOException {
        Choices typed = invocation.choices();
        ClusterCheck.Report report = ClusterCheck.of(
                invocation.workspace(),
                new Choices(List.of(), typed.profile(), invocation.operands().get(0), typed.overrides(), typed.time()));
        Node executor = report.executor();
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("cluster", report.cluster());
        json.put("runtime", report.runtime());
        json.put("sparkVersion", executor.spark());
        json.put("scalaVersion", executor.scala());
        json.put("javaVersion", executor.java());
        json.put("pythonVersions", executor.pythons());
        json.put("platform", executor.platform());
        json.put("jars", executor.jars());
        json.put("differences", report.differences());
        List<String> lines = new ArrayList<>(List.of(Table.of(List.of(
                List.of("Asked", executor.name() + " (" + executor.platform() + ")"),
                List.of("Spark", executor.spark()),
                List.of("Scala", executor.scala()),
                List.of("Java", executor.java()),
                List.of("Python", executor.pythons().isEmpty() ? "none" : String.join(", ", executor.pythons())),
                List.of("Jars", Integer.toString(executor.jars().size()))))));
        lines.add("\n" + report.cluster() + (report.differences().isEmpty() ? " matches" : " differs from")
                + " runtime " + report.runtime());
        report.differences().forEach(difference -> lines.add("  " + difference));
        invocation.answer(json, String.join("\n", lines));
        return report.differences().isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
    }
}
