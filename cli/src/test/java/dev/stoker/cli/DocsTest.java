package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.stoker.protocol.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;
import org.junit.jupiter.api.Test;

/** What the manual names exists. {@link DocsIT} runs its examples. */
class DocsTest {

    static List<Path> pages(Path checkout) throws IOException {
        try (Stream<Path> docs = Files.list(checkout.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(checkout.resolve("README.md")),
                            docs.filter(file -> file.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    private static List<String> matches(Path page, String pattern) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(page))
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    @Test
    void everyCommandAndOptionThatIsShownExists() throws IOException {
        List<String> wrong = new ArrayList<>();
        for (Path page : pages(Path.of(".."))) {
            for (String line : matches(page, "(?m)(?:`|^(?:\\$ )?)(?:\\./)?stoker ((?:-C|[a-z])[^`#|&\\n]*)")) {
                List<String> words = List.of(line.replaceFirst(" -- .*", "").split(" +"));
                String typed = String.join(" ", Main.words(words)) + " ";
                List<Option> options = new ArrayList<>(Commands.COMMON);
                List<Command> named = Commands.all().stream()
                        .filter(command -> typed.startsWith(command.name() + " ")
                                || command.name().startsWith(typed))
                        .toList();
                named.forEach(command -> options.addAll(command.options()));
                List<String> known = options.stream().map(Help::name).toList();
                if ((named.isEmpty() && !typed.startsWith("help "))
                        || words.stream()
                                .anyMatch(word -> word.startsWith("--") && !known.contains(word.split("=")[0]))) {
                    wrong.add(page.getFileName() + ": " + line);
                }
            }
        }
        assertThat(wrong).isEmpty();
    }

    @Test
    void everyLinkLeadsSomewhereAndTheReadmeHasEveryPage() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages(Path.of(".."))) {
            for (String link : matches(page, "]\\(((?!http)[^) ]+)\\)")) {
                String[] parts = link.split("#");
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                if (!Files.exists(target)
                        || (parts.length > 1
                                && matches(target, "(?m)^#+ (.*)").stream()
                                        .map(title -> title.toLowerCase(Locale.ROOT)
                                                .replaceAll("[^\\w -]", "")
                                                .replace(' ', '-'))
                                        .noneMatch(parts[1]::equals))) {
                    broken.add(page.getFileName() + ": " + link);
                }
            }
            assertThat(Path.of("../README.md"))
                    .content()
                    .contains(page.endsWith("README.md") ? "Stoker" : "docs/" + page.getFileName());
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void everyErrorCodeHasItsMend() throws IOException {
        Set<String> codes = new TreeSet<>();
        new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS).importPackages("dev.stoker").stream()
                        .filter(type -> type.isEnum() && type.isAssignableTo(ErrorCode.class))
                        .flatMap(type -> type.getEnumConstants().stream())
                        .forEach(code ->
                                codes.add(code.name().toLowerCase(Locale.ROOT).replace('_', '-')));
        List<String> documented = matches(Path.of("../docs/errors.md"), "(?m)^\\| (`[^|]*) \\|").stream()
                .flatMap(cell -> Stream.of(cell.replace("`", "").split(", ")))
                .toList();
        assertThat(documented).containsExactlyInAnyOrderElementsOf(codes);
    }
}
