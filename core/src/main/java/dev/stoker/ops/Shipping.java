package dev.stoker.ops;

import dev.stoker.build.Parcels;
import dev.stoker.build.PythonFiles;
import dev.stoker.build.Submit;
import dev.stoker.launch.ClusterConf;
import dev.stoker.launch.LocalConf;
import dev.stoker.plan.Place;
import dev.stoker.plan.Planner;
import dev.stoker.project.Cluster;
import dev.stoker.project.Project;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.Secrets;
import dev.stoker.protocol.SqlJob;
import dev.stoker.protocol.Submission;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.cluster.Expected;
import dev.stoker.protocol.cluster.Manager;
import dev.stoker.protocol.cluster.Parcel;
import dev.stoker.protocol.placeholder.Placeholders;
import dev.stoker.protocol.trial.GuardReport;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Sha256;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a pipeline that is ready to run into what its cluster is sent. */
final class Shipping {

    private static final String FILES = "spark.files";

    private final Workspace workspace;
    private final Project project;
    private final Prepared job;
    private final Cluster cluster;
    private final Parcels parcels;
    private final List<String> secretValues;

    Shipping(Workspace workspace, Project project, Prepared job, Cluster cluster) {
        this.workspace = workspace;
        this.project = project;
        this.job = job;
        this.cluster = cluster;
        this.parcels = new Parcels(workspace.cache(), workspace.reporter());
        this.secretValues = Planner.secretValues(project, workspace.variables());
    }

    /** {@code program} is the pipeline's own, or another that needs its libraries. */
    Submission submission(Program program, Map<String, String> settings, @Nullable Path events) throws IOException {
        Secrets secrets = new Secrets(secretValues);
        Map<String, String> conf = new TreeMap<>(settings);
        conf.keySet().removeAll(List.of(Cluster.MASTER, Cluster.DEPLOY_MODE));
        List<Parcel> all = parcels(program, conf);
        Map<String, String> inDriver = new TreeMap<>();
        Map<String, String> secretVariables = new TreeMap<>();
        job.plan()
                .pipeline()
                .secrets()
                .forEach(name ->
                        secretVariables.put(name.value(), workspace.variables().getOrDefault(name.value(), "")));
        job.plan().env().forEach((name, value) -> {
            if (secrets.occurIn(value)) {
                secretVariables.put(name, value);
                conf.keySet().removeIf(key -> key.endsWith("Env." + name));
            }
        });
        conf.forEach((key, value) -> {
            if (key.startsWith(GuardReport.PREFIX) || secrets.occurIn(value)) {
                inDriver.put(key, value);
            }
        });
        conf.keySet().removeAll(inDriver.keySet());
        // A driver on this machine serves the files faster than storage would, but YARN takes them from storage alone.
        boolean staged = cluster.remoteDriver() || cluster.manager() == Manager.YARN || cluster.staging() != null;
        return new Submission(
                program,
                cluster.name(),
                cluster.manager(),
                cluster.master(),
                cluster.remoteDriver(),
                staged ? ClusterConf.staging(project.root(), cluster, job.plan()) : null,
                conf,
                inDriver,
                secretVariables,
                // A driver on the cluster has no other pipeline's secrets in its environment, and so none to mask.
                cluster.remoteDriver()
                        ? secretValues.stream()
                                .filter(secretVariables::containsValue)
                                .toList()
                        : secretValues,
                LocalConf.withEventLog(Map.of(), project.root()),
                events == null ? null : events.toString(),
                all,
                expected());
    }

    /** The command with which plain spark-submit would run the pipeline. It has no secret. */
    String line() throws IOException {
        Program program = job.plan().program();
        // spark-submit reads the site's defaults itself, and they may hold passwords.
        Map<String, String> conf = ClusterConf.of(
                job.plan().withoutSiteDefaults(), cluster, job.linked().repaired());
        Submission submission = submission(program, conf, null);
        Parcel main = program instanceof Program.Sql sql
                ? parcels.script(literal(sql))
                : program instanceof Program.Main ? submission.parcels().get(1) : null;
        List<String> words = new ArrayList<>(List.of("spark-submit"));
        words.addAll(submission.options(
                parcel -> parcel.equals(main) || parcel.kind() == Parcel.Kind.SPARK ? "" : parcel.localAddress()));
        for (String key : submission.inDriver().keySet()) {
            workspace.reporter().warn("`" + key + "` holds a secret, and is left out");
        }
        Set<String> variables = new TreeSet<>(job.plan().env().keySet());
        variables.addAll(submission.secretVariables().keySet());
        if (!variables.isEmpty()) {
            workspace.reporter().warn("the command also needs these variables: " + String.join(", ", variables));
        }
        if (program instanceof Program.Python python) {
            words.addAll(List.of("--conf", "spark.pyspark.python=" + Parcel.PYTHON));
            if (!cluster.remoteDriver()) {
                PythonFiles sources = sources(Objects.requireNonNull(job.python()));
                words.addAll(List.of(
                        "--conf",
                        "spark.pyspark.driver.python=" + job.jvm().variables().get("PYSPARK_DRIVER_PYTHON")));
                words.addAll(List.of(
                        "--py-files",
                        parcels.zipOf(parcels.modules(sources), sources).file()));
            }
            words.add(python.script());
        } else {
            words.addAll(
                    List.of("--class", program instanceof Program.Main named ? named.className() : SqlJob.MAIN_CLASS));
            words.add(Objects.requireNonNull(main).file());
        }
        words.addAll(Submit.arguments(program));
        return new Secrets(secretValues).mask(Submit.quoted(words));
    }

    /** The jar is kept in the cache, so each secret in an option is a placeholder again. */
    private SqlJob literal(Program.Sql sql) {
        Map<String, String> params = new TreeMap<>(sql.params());
        params.replaceAll((name, value) -> Placeholders.literal(value));
        List<String> secretNames =
                job.plan().pipeline().secrets().stream().map(Text::value).toList();
        UnaryOperator<List<Data>> unexpand = all -> all.stream()
                .map(data -> data.expand(value -> restoreSecretPlaceholders(Placeholders.literal(value), secretNames))
                        .at(Placeholders.literal(data.address())))
                .toList();
        return new SqlJob(
                new Program.Sql(
                        sql.file(), sql.text(), unexpand.apply(sql.inputs()), unexpand.apply(sql.outputs()), params),
                Map.of(),
                secretNames);
    }

    private String restoreSecretPlaceholders(String text, List<String> secretNames) {
        Map<String, String> placeholdersByValue = new HashMap<>();
        for (String name : secretNames) {
            placeholdersByValue.put(
                    Placeholders.literal(workspace.variables().getOrDefault(name, "")), "{secrets." + name + "}");
        }
        placeholdersByValue.remove("");
        String anyValue = placeholdersByValue.keySet().stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(Pattern::quote)
                .collect(Collectors.joining("|"));
        return anyValue.isEmpty()
                ? text
                : Pattern.compile(anyValue)
                        .matcher(text)
                        .replaceAll(match -> Matcher.quoteReplacement(placeholdersByValue.get(match.group())));
    }

    /** Stoker's jar, the code's, then the rest. The files of this machine are taken out of {@code conf}. */
    private List<Parcel> parcels(Program program, Map<String, String> conf) throws IOException {
        Path driverJar = job.jvm().driverJar();
        List<Parcel> all = new ArrayList<>();
        all.add(new Parcel(
                Parcel.Kind.DRIVER,
                driverJar.toString(),
                Sha256.of(driverJar.toString()).substring(0, 32)));
        all.addAll(parcels.jars(job.linked()));
        PythonSide python = job.python();
        if (python != null && python.installed != null && program instanceof Program.Python) {
            List<Path> folders = new ArrayList<>(List.of(python.sitePackages(ClusterConf.platform(cluster))));
            // Elsewhere, executors take it from the Spark that is installed.
            if (cluster.manager() == Manager.YARN || cluster.remoteDriver()) {
                folders.add(python.installed.pyspark());
            }
            all.add(parcels.packages(python.installed.minorVersion(), folders));
            all.add(parcels.modules(sources(python)));
        }
        List<String> remote = new ArrayList<>();
        for (String address : conf.getOrDefault(FILES, "").split(",")) {
            if (address.startsWith("file:") || (!address.isBlank() && !address.contains(":/"))) {
                Path file = address.startsWith("file:")
                        ? Path.of(URI.create(address))
                        : project.root().resolve(address.strip());
                all.add(new Parcel(
                        Parcel.Kind.FILE, file.toString(), Sha256.of(file).substring(0, 32)));
            } else if (!address.isBlank()) {
                remote.add(address);
            }
        }
        conf.compute(FILES, (key, old) -> remote.isEmpty() ? null : String.join(",", remote));
        if (cluster.manager() == Manager.YARN
                && !conf.containsKey("spark.yarn.jars")
                && !conf.containsKey("spark.yarn.archive")) {
            Path home = job.jvm().environment().sparkHome();
            all.add(new Parcel(Parcel.Kind.SPARK, home.resolve("jars").toString(), "spark-" + home.getFileName()));
        }
        return all;
    }

    private PythonFiles sources(PythonSide python) throws IOException {
        return new PythonFiles(project, job.plan(), python.path, python.hub.pythonFolders(), python.modules);
    }

    private Expected expected() {
        List<String> outputs = new ArrayList<>();
        for (Data output : job.plan().outputs()) {
            Path local = new Place(project.root(), output).local();
            outputs.addAll(local == null ? List.of() : List.of(local.toString()));
        }
        SparkRuntime runtime = job.jvm().environment().runtime();
        List<Expected.Manual> libraries = Installed.manual(project, job.plan().pipeline(), runtime);
        boolean inDoubt = !libraries.isEmpty() || (!outputs.isEmpty() && !cluster.isOnLoopback());
        return new Expected(runtime.spark(), runtime.scalaBinary(), libraries, outputs, inDoubt, cluster.location());
    }
}
