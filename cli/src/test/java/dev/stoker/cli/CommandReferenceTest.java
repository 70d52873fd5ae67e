package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.Option;
import org.junit.jupiter.api.Test;

/** Generates docs/commands.md. Run with -Dregenerate to write it. */
class CommandReferenceTest {
    private static final Path PAGE = Path.of("../docs/commands.md");

    @Test
    void thePageIsWhatTheDefinitionsSay() throws IOException {
        StringBuilder page = new StringBuilder("""
                # Commands

                This page is generated from the commands' definitions: `mvn test -Dregenerate` writes it.

                A program's own standard output, and a command's data, go to standard output. Progress and errors go to
                standard error.

                | Exit status | Meaning |
                |---|---|
                | 0 | Done |
                | 1 | The pipeline failed, or a check found an error |
                | 2 | The command, the manifest or an input is wrong |
                | 3 | Something outside failed: a repository, the disk |
                | 70 | A bug in Stoker |
                | 130 | Stopped by Ctrl-C |

                ## Options of every command
                """);
        options(page, Commands.COMMON);
        for (Command command : Commands.all()) {
            page.append("\n## `%s`\n\n%s.\n".formatted(command.usage(), command.summary()));
            options(page, command.options());
        }
        if (System.getProperty("regenerate") != null) {
            Files.writeString(PAGE, page);
        }
        assertThat(PAGE).content().as("run `mvn test -Dregenerate`").isEqualTo(page.toString());
    }

    private static void options(StringBuilder page, List<Option> options) {
        if (!options.isEmpty()) {
            page.append("\n| Option | Meaning |\n|---|---|\n");
        }
        options.forEach(
                option -> page.append("| `%s` | %s |\n".formatted(Help.synopsis(option), option.getDescription())));
    }
}
