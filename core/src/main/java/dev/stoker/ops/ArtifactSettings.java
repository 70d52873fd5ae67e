package dev.stoker.ops;

import dev.stoker.build.Bundle;
import dev.stoker.build.Submit;
import dev.stoker.hub.Packages;
import dev.stoker.launch.ClusterConf;
import dev.stoker.launch.LocalConf;
import dev.stoker.plan.Choices;
import dev.stoker.plan.Plan;
import dev.stoker.plan.Planner;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.Settings;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.SqlJob;
import dev.stoker.protocol.Text;
import dev.stoker.resolve.Environment;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Divides the settings of a run among a pipeline's built files and its spark-submit line. All of them derive from the
 * {@link Plan} that {@code run} executes, so that no setting which a trial verified is lost.
 */
final class ArtifactSettings {
    private static final String FILES = "spark.files";

    /** Changes every field of a time, the day of the week too. */
    private static final Duration TIME_SHIFT =
            Duration.ofDays(500).plusHours(13).plusSeconds(61);

    /** A SQL jar expands its settings when it runs, and spark-submit has read these by then. */
    private static final Pattern SUBMIT_TIME_KEY = Pattern.compile("spark\\.(driver|executor|yarn|kubernetes)\\.");

    /** Narrower than the names that the history masks: leaving out a setting such as a `tokenizer` would change results. */
    private static final Pattern CREDENTIAL_NAME =
            Pattern.compile("(?i).*(password|secret|token|credential|(access|secret|api)[._-]?key|account\\.key\\..*)");

    /** The settings of the properties file, which are the same in every run. */
    final Map<String, String> constantConf = new TreeMap<>();

    /** The other settings, with their placeholders unexpanded. */
    final Map<String, String> variableConf = new TreeMap<>();

    /** The settings of the spark-submit line, expanded for the time of the build. */
    final Map<String, String> commandConf = new TreeMap<>();

    final Map<String, String> commandEnv = new TreeMap<>();

    /** The settings that hold credentials, which the user must pass. */
    final Set<String> omittedKeys = new TreeSet<>();

    final Set<String> omittedVariables = new TreeSet<>();

    /** Whether a build at another time would print another line. */
    final boolean timeDependent;

    private final Plan plan;
    private final Settings rawSettings;
    private final Map<String, String> rawConf;

    ArtifactSettings(
            Workspace workspace, Project project, Choices choices, Plan runPlan, Environment environment, Bundle bundle)
            throws IOException {
        plan = runPlan.withoutSiteDefaults();
        Pipeline pipeline = plan.pipeline();
        Planner laterPlanner = new Planner(project, choices.at(plan.time().plus(TIME_SHIFT)), workspace.variables());
        rawSettings = laterPlanner.mergeSettings(pipeline);
        Map<String, Text> unexpanded = new LinkedHashMap<>(plan.conf());
        unexpanded.putAll(rawSettings.conf());
        rawConf = LocalConf.portable(plan.withConf(unexpanded), environment);

        Plan laterPlan = hasPlaceholders() ? laterPlanner.plan(pipeline).withoutSiteDefaults() : plan;
        Map<String, String> conf = LocalConf.portable(plan, environment);
        Map<String, String> laterConf = LocalConf.portable(laterPlan, environment);
        timeDependent = !conf.equals(laterConf)
                || !plan.env().equals(laterPlan.env())
                || !Submit.arguments(plan.program()).equals(Submit.arguments(laterPlan.program()));

        boolean isSql = plan.program() instanceof Program.Sql;
        conf.forEach((key, value) -> {
            String rawValue = rawConf.getOrDefault(key, value);

            boolean expandedByJar = isSql
                    && !rawValue.equals(value)
                    && !SUBMIT_TIME_KEY.matcher(key).lookingAt();
            if (key.equals(FILES)) {
                constantConf.put(key, value.replace(project.root().toUri().toString(), ""));
            } else if (expandedByJar || hasSecret(rawValue) || !value.equals(laterConf.get(key))) {
                variableConf.put(key, rawValue);
                if (expandedByJar) {
                    // The unexpanded value displaces a default of the site's.
                    commandConf.put(key, rawValue);
                } else {
                    addToCommand(commandConf, omittedKeys, key, value, rawValue);
                }
            } else {
                constantConf.put(key, value);
            }
        });
        constantConf.putIfAbsent("spark.app.name", plan.name());
        if (bundle.mustLoadFirst()) {
            constantConf.put("spark.driver.userClassPathFirst", "true");
            constantConf.put("spark.executor.userClassPathFirst", "true");
        }
        if (!pipeline.upkeep().rules().isEmpty()
                || !new Packages(project, pipeline, environment).functions().isEmpty()) {
            LocalConf.findServices(constantConf, plan, environment);
        }
        constantConf.forEach((key, value) -> addToCommand(commandConf, omittedKeys, key, value, value));
        rawSettings
                .env()
                .forEach((name, text) -> addToCommand(
                        commandEnv, omittedVariables, name, plan.env().getOrDefault(name, ""), text.value()));
        commandEnv.forEach((name, value) -> {
            if (ClusterConf.isForwarded(name)) {
                commandConf.putIfAbsent("spark.executorEnv." + name, value);
            }
        });
        if (isSql) {
            omittedKeys.removeIf(key ->
                    rawConf.containsKey(key) && !SUBMIT_TIME_KEY.matcher(key).lookingAt());
        }
    }

    /** Returns what the jar of a SQL pipeline carries, with every placeholder unexpanded. */
    SqlJob createSqlJob(Program.Sql sql) {
        Pipeline pipeline = plan.pipeline();
        Map<String, String> conf = new TreeMap<>(rawConf);
        conf.remove(FILES);
        Map<String, String> params = new TreeMap<>();
        rawSettings.params().forEach((name, text) -> params.put(name, text.value()));
        List<String> secrets = new ArrayList<>();
        pipeline.secrets().forEach(secret -> secrets.add(secret.value()));
        return new SqlJob(
                new Program.Sql(sql.file(), sql.text(), pipeline.inputs(), pipeline.outputs(), params), conf, secrets);
    }

    private boolean hasPlaceholders() {
        return Stream.of(
                        plan.pipeline().args(),
                        plan.pipeline().files(),
                        rawSettings.conf().values(),
                        rawSettings.env().values())
                .flatMap(Collection::stream)
                .anyMatch(text -> text.value().contains("{"));
    }

    private boolean hasSecret(String rawValue) {
        return plan.pipeline().secrets().stream().anyMatch(name -> rawValue.contains("{secrets." + name.value() + "}"));
    }

    /** The line is printed, and other users see it in the list of processes. */
    private void addToCommand(
            Map<String, String> command, Set<String> omittedNames, String name, String value, String rawValue) {
        boolean isFlag = value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false");
        if (hasSecret(rawValue) || (CREDENTIAL_NAME.matcher(name).matches() && !isFlag)) {
            omittedNames.add(name);
        } else {
            command.put(name, value);
        }
    }
}
