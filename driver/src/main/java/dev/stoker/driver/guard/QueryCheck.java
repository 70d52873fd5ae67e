package dev.stoker.driver.guard;

import dev.stoker.driver.rules.Catalyst;
import dev.stoker.protocol.trial.GuardReport;
import dev.stoker.protocol.trial.JdbcOptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ScriptTransformation;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.jdbc.JDBCRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxedUnit;

/** Finds what a node of an analysed plan reads and calls. The script's text does not show that of a stored view or table. */
final class QueryCheck {
    private static final Pattern USER_CODE = Pattern.compile(
            "dev\\.stoker\\.driver\\.functions\\.Call|.*\\.(CallMethodViaReflection|ScalaUDAF|Hive\\w*UD\\w+)");
    private static final Pattern CLOCK = Pattern.compile(".*\\.(Current(Date|Time|Timestamp)|Now|LocalTimestamp)");

    /** Leaves whose rows come from the query itself, or from another plan. */
    private static final Set<String> DERIVED_LEAVES = Set.of(
            "LocalRelation", "Range", "OneRowRelation", "CTERelationRef", "UnionLoopRef", "LogicalRDD", "ExternalRDD");

    private QueryCheck() {}

    /** Describes the call of user code, or the statement for a database, that {@code node} has; null if it has none. */
    static @Nullable String findSideEffect(LogicalPlan node) {
        if (node instanceof ScriptTransformation || hasExpression(node, USER_CODE)) {
            return "a call of a function";
        }
        boolean sendsStatement = node instanceof DataSourceV2Relation relation
                && relation.table().getClass().getSimpleName().equals("JDBCTable");
        if (node instanceof LogicalRelation relation && relation.relation() instanceof JDBCRelation jdbc) {
            Map<String, String> options = new HashMap<>();
            jdbc.jdbcOptions().asProperties().forEach((name, value) -> options.put(name.toString(), value.toString()));
            sendsStatement = JdbcOptions.findStatementOption(options) != null;
        }
        return sendsStatement ? "a statement for a database" : null;
    }

    /** Returns the entries of {@link GuardReport#sources} for {@code node}. */
    static List<String> listSources(LogicalPlan node) {
        if (node instanceof LogicalRelation relation && relation.relation() instanceof HadoopFsRelation files) {
            return listRootPaths(files.location());
        }
        boolean unknown = node instanceof LeafNode
                && !(node instanceof Command)
                && !DERIVED_LEAVES.contains(node.getClass().getSimpleName());
        return unknown || hasExpression(node, CLOCK) ? List.of(GuardReport.UNKNOWN_SOURCE) : List.of();
    }

    private static List<String> listRootPaths(FileIndex index) {
        List<String> uris = Catalyst.<Path>list(index, "rootPaths").stream()
                .map(path -> path.toUri().toString())
                .toList();
        return uris.isEmpty() ? List.of(GuardReport.UNKNOWN_SOURCE) : uris;
    }

    private static boolean hasExpression(LogicalPlan node, Pattern className) {
        Set<String> classNames = new HashSet<>();
        node.mapExpressions(root -> {
            root.foreach(expression -> {
                classNames.add(expression.getClass().getName());
                return BoxedUnit.UNIT;
            });
            return root;
        });
        return classNames.stream().anyMatch(className.asMatchPredicate());
    }
}
