package dev.stoker.cli;

import dev.stoker.adopt.Omission;
import dev.stoker.ops.Import;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.report.Amounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.cli.Option;

/** {@code import}. */
final class ImportCommand {
    private static final Option DRY_RUN = Command.flag("dry-run", "Print the manifest, and write nothing");
    private static final Option RUNTIME =
            Command.value("runtime", "R", "The runtime; otherwise the nearest to the Spark that the files name");

    static final Command IMPORT = new Command(
            "import",
            "[PATH] " + Command.FORWARDED,
            "Adopt a Maven, PySpark or Prophecy project, or a spark-submit command",
            List.of(DRY_RUN, RUNTIME),
            ImportCommand::perform);

    private ImportCommand() {}

    private static ExitStatus perform(Invocation invocation) throws IOException {
        Import.Result result = read(invocation);
        Shell shell = invocation.shell();
        if (invocation.wantsJson()) {
            shell.json(json(result, !invocation.has(DRY_RUN)));
        } else if (invocation.has(DRY_RUN)) {
            shell.print(result.manifest().stripTrailing());
        }
        for (Omission omission : result.omissions()) {
            shell.warn(omission.what() + "\n  --> " + omission.location() + "\n  " + omission.remedy());
        }
        if (!invocation.has(DRY_RUN)) {
            shell.status(
                    "Imported",
                    Amounts.count(result.pipelines().size(), "pipeline") + " into " + result.file()
                            + "; try `stoker check`");
        }
        return ExitStatus.DONE;
    }

    private static Import.Result read(Invocation invocation) throws IOException {
        Path here = Path.of("").toRealPath();
        Path start = Files.isDirectory(invocation.directory()) ? invocation.directory() : here;
        Import operation =
                new Import(invocation.workspaceAnywhere(), start, invocation.value(RUNTIME), invocation.has(DRY_RUN));
        String operand = invocation.operand(0);
        List<String> words = invocation.forwarded();
        if (operand != null && !words.isEmpty()) {
            throw Invocation.usage(
                    "`import` takes a path or a command, not both", "write stoker import -- spark-submit ...");
        } else if (words.size() > 1) {
            return operation.ofWords(words);
        }
        String typed = operand != null ? operand : words.isEmpty() ? "." : words.get(0);
        if (typed.equals("-")) {
            return operation.ofStandardInput();
        } else if (Import.isCommand(typed)) {
            return operation.ofText(typed);
        }
        for (Path folder : operand == null ? List.of(start) : List.of(here, start)) {
            Path path = folder.resolve(typed);
            if (Files.exists(path)) {
                Path real = Files.isDirectory(path)
                        ? path.toRealPath()
                        : path.resolveSibling("").toRealPath().resolve(path.getFileName());
                return operation.ofPath(real, !invocation.has(Commands.DIRECTORY));
            }
        }
        // What has a space may be a mistyped command, with a password in it.
        throw Invocation.usage(
                typed.contains(" ")
                        ? "this is neither a path that exists nor a spark-submit command"
                        : "there is no file or folder " + typed,
                "name a project's folder or a script, or write stoker import -- spark-submit ...");
    }

    private static Map<String, Object> json(Import.Result result, boolean written) {
        List<Map<String, Object>> omissions = new ArrayList<>();
        for (Omission omission : result.omissions()) {
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("file", omission.location().file());
            fields.put("line", omission.location().line());
            fields.put("message", omission.what());
            fields.put("hint", omission.remedy());
            omissions.add(fields);
        }
        Map<String, Object> document = new LinkedHashMap<>();
        document.put("file", result.file().toString());
        document.put("written", written);
        document.put("pipelines", result.pipelines());
        document.put("omissions", omissions);
        document.put("manifest", result.manifest());
        return document;
    }
}
