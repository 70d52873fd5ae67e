package dev.stoker.cli;

import dev.stoker.ops.Scheduling;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.web.Server;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.cli.Option;

/** {@code serve}. */
final class ServeCommand {
    private static final int MOST_PORT = 65_535;
    private static final Option PORT =
            Command.value("port", "N", "By default 7865, or a free one if that is taken; 0 is any free one");
    private static final Option HOST = Command.value("host", "ADDRESS", "Where to listen; by default 127.0.0.1");

    static final Command SERVE = new Command(
            "serve",
            "",
            "Serve the web UI, run the jobs on their schedules, and try new runtimes",
            List.of(PORT, HOST),
            ServeCommand::serve);

    private ServeCommand() {}

    private static ExitStatus serve(Invocation invocation) throws IOException {
        String port = invocation.value(PORT);
        if (port != null && (!port.matches("\\d{1,5}") || Integer.parseInt(port) > MOST_PORT)) {
            throw Invocation.usage("`" + port + "` is not a port", "write a number from 0 to " + MOST_PORT);
        }
        Server server = Server.start(
                invocation.workspace(),
                stoker(),
                Objects.requireNonNullElse(invocation.value(HOST), "127.0.0.1"),
                port == null ? null : Integer.valueOf(port));
        Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        Scheduling scheduling = Scheduling.start(invocation.workspace(), stoker(), invocation.value(Commands.PROFILE));
        Runtime.getRuntime().addShutdownHook(new Thread(scheduling::close));
        invocation.answer(Map.of("address", server.address()), server.address());
        scheduling.await();
        return ExitStatus.DONE;
    }

    /** The words that start this same Stoker, with no terminal. */
    static List<String> stoker() {
        List<String> words = new ArrayList<>();
        words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        words.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        words.addAll(
                List.of("-Dstoker.terminal=false", "-cp", System.getProperty("java.class.path"), Main.class.getName()));
        return words;
    }
}
