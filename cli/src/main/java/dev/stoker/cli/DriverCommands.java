package dev.stoker.cli;

import dev.stoker.launch.WarmDriver;
import dev.stoker.ops.WarmDrivers;
import dev.stoker.protocol.ExitStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.cli.Option;

/** {@code driver}. */
final class DriverCommands {
    private static final Option EVERY = Command.flag("all", "Those of every project");
    private static final Option FORCE = Command.flag("force", "Busy ones too, which ends their runs");

    static final List<Command> ALL = List.of(
            new Command("driver status", "", "List the project's warm drivers", List.of(EVERY), DriverCommands::status),
            new Command(
                    "driver restart",
                    "",
                    "Replace the project's idle drivers with new ones",
                    List.of(FORCE),
                    DriverCommands::restart),
            new Command(
                    "driver stop", "", "Stop the project's idle drivers", List.of(EVERY, FORCE), DriverCommands::stop));

    private DriverCommands() {}

    private static ExitStatus status(Invocation invocation) throws IOException {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("PROCESS", "STATE", "RUNTIME", "LIBRARIES", "STARTED", "PIPELINES", "PROJECT"));
        List<Map<String, Object>> documents = new ArrayList<>();
        for (WarmDrivers.Status status : drivers(invocation).status(invocation.has(EVERY))) {
            WarmDriver driver = status.driver();
            String state = status.busy() ? "busy" : "idle";
            rows.add(List.of(
                    String.valueOf(driver.pid()),
                    state,
                    driver.runtime(),
                    String.valueOf(driver.libraries().size()),
                    HistoryCommands.localTime(driver.started()),
                    String.join(", ", driver.pipelines()),
                    driver.root().toString()));
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("pid", driver.pid());
            fields.put("state", state);
            fields.put("runtime", driver.runtime());
            fields.put("libraries", driver.libraries());
            fields.put("started", driver.started().toString());
            fields.put("pipelines", driver.pipelines());
            fields.put("project", driver.root().toString());
            fields.put("difference", status.difference());
            documents.add(fields);
            if (status.difference() != null) {
                invocation
                        .shell()
                        .warn("driver " + driver.pid() + " is out of date: " + status.difference()
                                + ". The next run replaces it once it is idle, as does `stoker driver restart`");
            }
        }
        invocation.answer(documents, documents.isEmpty() ? "No warm driver is running." : Table.of(rows));
        return ExitStatus.DONE;
    }

    private static ExitStatus restart(Invocation invocation) throws IOException {
        drivers(invocation).restart(invocation.has(FORCE));
        return invocation.done();
    }

    private static ExitStatus stop(Invocation invocation) throws IOException {
        drivers(invocation).stop(invocation.has(EVERY), invocation.has(FORCE));
        return invocation.done();
    }

    private static WarmDrivers drivers(Invocation invocation) throws IOException {
        return new WarmDrivers(invocation.workspace(), invocation.choices());
    }
}
