package dev.stoker.driver.rules;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/** Makes one aggregate of those that group one source by the same keys, and are joined on these keys or unioned. */
final class FuseAggregates {
    /** The work of merging grows with the square of their number. */
    private static final int MOST_BRANCHES = 32;

    private FuseAggregates() {}

    static LogicalPlan joined(Join join) {
        Shared shared = fuse(List.of(join.left(), join.right()));
        View left = shared.views().get(0);
        View right = shared.views().get(1);
        Declined.unless(
                Catalyst.keys(shared.plan()).stream().allMatch(key -> Conditions.equates(join, left, key, right, key)));
        return new Pairs(join, shared.plan(), left, right).rows();
    }

    static LogicalPlan unioned(Union union) {
        List<LogicalPlan> rest = Catalyst.children(union);
        int count = rest.size();
        Declined.unless(count <= MOST_BRANCHES);
        List<LogicalPlan> branches = new ArrayList<>();
        while (!rest.isEmpty()) {
            List<LogicalPlan> group = new ArrayList<>(List.of(rest.remove(0)));
            // Only neighbours are fused: aggregates with no keys give a row each, which people read in the order
            // written.
            while (!rest.isEmpty()
                    && Declined.attempt(() -> fuse(List.of(group.get(0), rest.get(0))))
                            .isPresent()) {
                group.add(rest.remove(0));
            }
            branches.add(group.size() == 1 ? group.get(0) : stack(group));
        }
        Declined.unless(branches.size() < count);
        return branches.size() == 1 ? branches.get(0) : Catalyst.create(Union.class, branches, false, false);
    }

    private static LogicalPlan stack(List<LogicalPlan> branches) {
        Shared shared = fuse(branches);
        List<Row> rows = new ArrayList<>();
        for (int index = 0; index < branches.size(); index++) {
            View view = shared.views().get(index);
            rows.add(new Row(
                    view.present(),
                    Catalyst.output(branches.get(index)).stream()
                            .map(view::guarded)
                            .toList()));
        }
        return Row.emit(rows, Catalyst.output(Catalyst.create(Union.class, branches, false, false)), shared.plan());
    }

    private static Shared fuse(List<LogicalPlan> plans) {
        Declined.unless(plans.stream().allMatch(plan -> View.of(plan).base() instanceof Aggregate));
        return Shared.of(plans);
    }
}
