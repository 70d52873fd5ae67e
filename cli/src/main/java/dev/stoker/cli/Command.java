package dev.stoker.cli;

import dev.stoker.protocol.ExitStatus;
import java.io.IOException;
import java.util.List;
import org.apache.commons.cli.Option;

/**
 * A command, as both the parser and the help see it.
 *
 * @param name one word, or two
 * @param operands as in the help: each word is one, {@code [optional]} or repeated {@code ...}
 */
record Command(String name, String operands, String summary, List<Option> options, Action action) {
    /** The last of the operands of a command that passes on all that follows {@code --}. */
    static final String FORWARDED = "[-- ARGS...]";

    interface Action {
        ExitStatus perform(Invocation invocation) throws IOException;
    }

    static Option flag(String name, String description) {
        return Option.builder().longOpt(name).desc(description).get();
    }

    static Option value(String name, String placeholder, String description) {
        return Option.builder()
                .longOpt(name)
                .hasArg()
                .argName(placeholder)
                .desc(description)
                .get();
    }

    boolean accepts(int count) {
        int least = 0;
        int most = 0;
        String own = operands.replace(FORWARDED, "");
        for (String operand : own.isEmpty() ? new String[0] : own.split(" ")) {
            least += operand.startsWith("[") ? 0 : 1;
            most = operand.contains("...") ? Integer.MAX_VALUE : most + 1;
        }
        return count >= least && count <= most;
    }

    String usage() {
        return ("stoker " + name + " " + operands).strip();
    }
}
