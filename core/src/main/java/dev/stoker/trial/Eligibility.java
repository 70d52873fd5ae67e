package dev.stoker.trial;

import dev.stoker.plan.Place;
import dev.stoker.plan.Plan;
import dev.stoker.project.Function;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Running a program twice repeats what it does outside Spark, which no guard can stop. So few may be tried at all. */
public final class Eligibility {
    private Eligibility() {}

    /** Why the pipeline may not be tried, and what to change; null if it may. */
    public static @Nullable String objection(Project project, Plan plan, List<Function> functions) {
        Pipeline pipeline = plan.pipeline();
        Boolean allowed = pipeline.upkeep().trial();
        if (Boolean.FALSE.equals(allowed)) {
            return "it has trial = false";
        }
        String objection = plan.program() instanceof Program.Sql sql
                ? (allowed == null ? ofSql(plan, sql, functions) : null)
                : ofProgram(project, plan, allowed != null);
        for (Data output : objection == null ? plan.outputs() : List.<Data>of()) {
            for (Data input : plan.inputs()) {
                if (new Place(project.root(), input).reads(new Place(project.root(), output))) {
                    return "it reads its own output `" + output.name() + "`, so a run on the side is not the real one;"
                            + " split it into a pipeline that computes and one that merges";
                }
            }
        }
        return objection;
    }

    /** Whether the pipeline is SQL made of queries and views alone, which run no user code. */
    public static boolean isQueryOnly(Plan plan, List<Function> functions) {
        return plan.program() instanceof Program.Sql sql && SqlSideEffects.find(plan, sql, functions) == null;
    }

    private static @Nullable String ofSql(Plan plan, Program.Sql sql, List<Function> functions) {
        String effect = SqlSideEffects.find(plan, sql, functions);
        return effect == null ? null : effect + "; set trial = true if the pipeline changes nothing but its `outputs`";
    }

    private static @Nullable String ofProgram(Project project, Plan plan, boolean allowed) {
        Pipeline pipeline = plan.pipeline();
        if (!allowed) {
            return "a program may do more than write its outputs; if this one does not, set trial = true";
        } else if (pipeline.outputs().isEmpty()) {
            return "it has no `outputs` to compare; declare them, and pass them as {outputs.NAME}";
        }
        List<Text> texts = new ArrayList<>(pipeline.args());
        for (var settings : List.of(project.settings(), pipeline.settings())) {
            texts.addAll(settings.conf().values());
            texts.addAll(settings.env().values());
        }
        for (Data output : pipeline.outputs()) {
            String placeholder = "{outputs." + output.name() + "}";
            if (output.kind() == Data.Kind.TABLE) {
                return "its output `" + output.name()
                        + "` is a table, which cannot be moved to scratch space; use a path";
            } else if (texts.stream().noneMatch(text -> text.value().contains(placeholder))) {
                return "it does not get its output `" + output.name() + "` from Stoker; pass " + placeholder
                        + " in `args`";
            }
        }
        return null;
    }
}
