package dev.stoker.cli;

import dev.stoker.ops.Retention;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.report.Amounts;
import dev.stoker.store.Pruning;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.cli.Option;

/** {@code cache info} and {@code cache prune}. */
final class CacheCommands {

    private static final Option DAYS = Command.value(
            "days", "N", "Keep what was used in the last N days; the default is STOKER_CACHE_DAYS, or 30");
    private static final Option EVERYTHING = Command.flag("all", "Keep only what running commands need");
    private static final Option DRY_RUN = Command.flag("dry-run", "Say how much would go, and delete nothing");

    static final List<Command> ALL = List.of(
            new Command("cache info", "", "Show where the cache is, and what it holds", List.of(), CacheCommands::info),
            new Command(
                    "cache prune",
                    "",
                    "Delete what has not been used lately, but nothing that a running command needs",
                    List.of(DAYS, EVERYTHING, DRY_RUN),
                    CacheCommands::prune));

    private CacheCommands() {}

    private static ExitStatus info(Invocation invocation) throws IOException {
        Retention.Contents contents = Retention.contents(invocation.workspaceAnywhere());
        List<List<String>> rows = new ArrayList<>(List.of(List.of("KIND", "ENTRIES", "SIZE")));
        Map<String, Pruning.Amount> kinds = new LinkedHashMap<>(contents.kinds());
        Pruning.Amount total = kinds.values().stream().reduce(new Pruning.Amount(0, 0), Pruning.Amount::plus);
        kinds.put("total", total);
        kinds.forEach((kind, amount) ->
                rows.add(List.of(kind, Long.toString(amount.entries()), Amounts.bytes(amount.bytes()))));
        invocation.answer(
                Map.of("path", contents.folder().toString(), "bytes", total.bytes(), "kinds", contents.kinds()),
                contents.folder() + "\n\n" + Table.of(rows));
        return ExitStatus.DONE;
    }

    private static ExitStatus prune(Invocation invocation) throws IOException {
        boolean dryRun = invocation.has(DRY_RUN);
        Pruning.Amount freed = Retention.prune(
                invocation.workspaceAnywhere(), invocation.has(EVERYTHING) ? "0" : invocation.value(DAYS), dryRun);
        invocation
                .shell()
                .status(
                        dryRun ? "Prunable" : "Pruned",
                        Amounts.bytes(freed.bytes()) + " in " + Amounts.count(freed.entries(), "item"));
        return invocation.done(freed);
    }
}
