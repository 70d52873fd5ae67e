package dev.stoker.shuffle;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;

/**
 * One RDD of a stage.
 *
 * @param scope shared by the RDDs that one operation made
 * @param operation that operation's name
 */
record Rdd(
        long id,
        String type,
        String scope,
        String operation,
        CallSite site,
        List<Long> parents,
        long partitions,
        boolean cached) {
    static Rdd of(Fields info) {
        long id = info.number("RDD ID", -1);
        Fields scope = Fields.parse(info.text("Scope").getBytes(StandardCharsets.UTF_8), Set.of());
        CallSite site = CallSite.of(info.text("Callsite"));
        Fields level = info.object("Storage Level");
        // The name of a cached query is its whole plan.
        String type = info.text("Name").lines().findFirst().orElse("").intern();
        return new Rdd(
                id,
                type,
                scope.text("id").isEmpty() ? "rdd " + id : scope.text("id"),
                scope.text("name").isEmpty() ? type : scope.text("name").strip().intern(),
                site,
                List.copyOf(info.list("Parent IDs", Long.class)),
                info.number("Number of Partitions", 0),
                level.text("Use Memory").equals("true")
                        || level.text("Use Disk").equals("true"));
    }

    /** The call that the user wrote, which may have been carried out by others: {@code distinct}, by a reduce. */
    String call() {
        return site.line() != null && site.line().file().endsWith(".py") ? site.method() : operation;
    }
}
