package dev.stoker.driver.guard;

import dev.stoker.driver.sql.storage.Locations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.jspecify.annotations.Nullable;

/** Judges the commands of an analysed plan. One that it does not know is forbidden. */
final class PlanCheck {
    /** These change only the session. */
    private static final Pattern HARMLESS = Pattern.compile("(Show|Describe|Explain|List|Refresh|Cache|Uncache)\\w*"
            + "|(Set|Reset|SetNamespace|SetCatalog|SetPath|ClearCache|Noop|DropTempView|Add(Jars|Files|Archives))Command"
            + "|SetCatalogAndNamespace|CreateTempViewUsing|(Create|Set|Drop)Variable|(Declare|Open|Fetch|Close)Cursor"
            + "|CompoundBody|ExecuteImmediate\\w*");

    /** These may concern what is temporary. If not, they are stopped at the catalog. */
    private static final Pattern OF_SESSION_CATALOG = Pattern.compile(
            "(CreateView|AlterViewAs|AlterTableRename|DropTable|(Create|Drop)(SQL|UserDefined)?Function)Command");

    /** These write only through Hadoop's file systems, to memory or to the console, or run plans of their own. */
    private static final Pattern SINKS = Pattern.compile(
            "org\\.apache\\.spark\\.sql\\..*\\.(FileStreamSink|DeltaSink|MemorySink|ForeachBatchSink|ConsoleTable|NoopTable)\\$?");

    private static final String DELTA = "org.apache.spark.sql.delta.";

    private final SparkSession session;
    private final Scratch scratch;

    PlanCheck(SparkSession session, Scratch scratch) {
        this.session = session;
        this.scratch = scratch;
    }

    /** The write that this node would make outside scratch space, if any. */
    @Nullable
    String forbiddenIn(LogicalPlan node) {
        try {
            if (node instanceof WriteToStream stream) {
                String sink = stream.sink().getClass().getName();
                return SINKS.matcher(sink).matches() ? null : "a stream to " + sink;
            }
            return node instanceof Command ? command(node) : null;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private @Nullable String command(LogicalPlan node) throws IOException {
        String name = node.getClass().getSimpleName().replace("$", "");
        if (node.getClass().getName().startsWith("org.apache.spark.sql.")
                && (HARMLESS.matcher(name).matches()
                        || OF_SESSION_CATALOG.matcher(name).matches())) {
            return null;
        }
        if (node instanceof InsertIntoHadoopFsRelationCommand files) {
            if (files.catalogTable().isDefined()) {
                return "a write to table " + files.catalogTable().get().qualifiedName();
            } else if (!scratch.holds(files.outputPath())) {
                return "a write to " + Locations.shown(files.outputPath());
            }
            WriteNotes.leave(scratch.root(), files);
            return null;
        }
        if (node instanceof SaveIntoDataSourceCommand save) {
            String source = save.dataSource().getClass().getName();
            // The options are not shown, since a URL may hold a password.
            return source.startsWith(DELTA) ? null : "a write through " + source;
        }
        if (node instanceof V2WriteCommand write) {
            boolean allowed = part(write.table(), "table") instanceof Table table && isInScratch(table);
            return allowed ? null : "a write to table " + write.table().name();
        }
        if (node.getClass().getName().startsWith(DELTA)
                || node.getClass().getName().startsWith("io.delta.")) {
            // Delta changes a table only through a file system and the catalog.
            return null;
        }
        if (part(node, "name") instanceof ResolvedIdentifier table) {
            return isInScratch(table) ? null : "a change to table " + table.identifier() + " (" + name + ")";
        }
        return "a change to a table or the catalog (" + name + ")";
    }

    private boolean isInScratch(Table table) throws IOException {
        String type = table.getClass().getName();
        if (SINKS.matcher(type).matches()) {
            return true;
        }
        boolean ofFiles = table instanceof org.apache.spark.sql.execution.datasources.v2.FileTable;
        return (ofFiles || type.startsWith(DELTA) || type.startsWith("org.apache.iceberg."))
                && holds(table.properties().get(ofFiles ? "path" : "location"));
    }

    /** A table that is still to be made: Delta's by its path, or Iceberg's in a catalog that is only a folder. */
    private boolean isInScratch(ResolvedIdentifier table) throws IOException {
        if (table.catalog().getClass().getName().startsWith(DELTA)
                && Arrays.equals(table.identifier().namespace(), new String[] {"delta"})) {
            return holds(table.identifier().name());
        }
        String catalog = "spark.sql.catalog." + table.catalog().name();
        return session.conf().get(catalog + ".type", "").equals("hadoop")
                && holds(session.conf().get(catalog + ".warehouse", "") + "/table");
    }

    private boolean holds(@Nullable String address) throws IOException {
        return address != null
                && scratch.holds(
                        Locations.qualified(address, session.sparkContext().hadoopConfiguration()));
    }

    /** The classes that have these parts differ from release to release. */
    private static @Nullable Object part(Object node, String name) {
        try {
            return node.getClass().getMethod(name).invoke(node);
        } catch (ReflectiveOperationException absent) {
            return null;
        }
    }
}
