package dev.stoker.shuffle;

import dev.stoker.report.Amounts;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A physical plan that has not run, for the terminal. {@code text} ends with the number of its shuffles. */
public record PlanTree(String text, List<Planned> shuffles) {
    public record Planned(String operation, List<String> keys) {}

    /** {@code sparkPlanInfo} is that member of Spark's SQL events: nodeName, simpleString and children. */
    public static PlanTree of(String sparkPlanInfo) {
        Operator plan = new Operator(Fields.parse(sparkPlanInfo.getBytes(StandardCharsets.UTF_8), Set.of()), null);
        StringBuilder text = new StringBuilder();
        List<Planned> shuffles = new ArrayList<>();
        add(plan, "", text, shuffles);
        return new PlanTree(text + Amounts.count(shuffles.size(), "shuffle") + " planned\n", List.copyOf(shuffles));
    }

    private static void add(Operator operator, String indent, StringBuilder text, List<Planned> shuffles) {
        String line = null;
        if (operator.isReuse()) {
            line = "reused  " + operator.name;
        } else if (operator.isShuffle()) {
            List<String> keys = operator.keyNames();
            shuffles.add(new Planned(operator.operation(), keys));
            line = "shuffle " + shuffles.size() + " for " + operator.operation()
                    + (keys.isEmpty() ? "" : " by " + String.join(", ", keys));
        } else if (!operator.isPlumbing()) {
            boolean wide = operator.inputs().stream().anyMatch(input -> input.isShuffle() && !input.isRepartition());
            line = (wide ? "wide    " : "narrow  ") + operator.name;
        }
        if (line != null) {
            text.append(indent).append(Tree.printable(line)).append('\n');
        }
        boolean branches = operator.isShuffle() || operator.children.size() > 1;
        for (Operator child : operator.isReuse() ? List.<Operator>of() : operator.children) {
            add(child, branches ? indent + "  " : indent, text, shuffles);
        }
    }
}
