package dev.stoker.ops;

import dev.stoker.build.PythonFiles;
import dev.stoker.history.History;
import dev.stoker.history.Observation;
import dev.stoker.launch.ClusterConf;
import dev.stoker.launch.Jvm;
import dev.stoker.launch.LocalConf;
import dev.stoker.launch.Metastore;
import dev.stoker.launch.Session;
import dev.stoker.linkage.Linked;
import dev.stoker.linkage.Repaired;
import dev.stoker.plan.Plan;
import dev.stoker.plan.Planner;
import dev.stoker.project.Cluster;
import dev.stoker.project.Lock;
import dev.stoker.project.Project;
import dev.stoker.protocol.FileStamp;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.Secrets;
import dev.stoker.resolve.Library;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Sha256;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A plan with all that it needs at hand.
 *
 * @param linked its code and libraries, as they passed the check
 * @param installed the jars that are installed by hand, as this machine has them
 */
record Prepared(
        Plan plan,
        Jvm jvm,
        List<String> sourceFolders,
        Map<String, String> conf,
        Linked linked,
        List<String> installed,
        @Nullable PythonSide python,
        Project project) {

    private static final long MAX_HASHED_BYTES = 1 << 20;

    /** {@code plan} is that of {@code linking}, or the same with other outputs. */
    static Prepared of(
            Workspace workspace,
            Project project,
            Plan plan,
            Linking linking,
            Linked linked,
            @Nullable PythonSide python)
            throws IOException {
        List<String> folders = new ArrayList<>(linking.sources.folders());
        folders.addAll(python == null ? List.of() : python.path);
        return new Prepared(
                plan,
                workspace.jvm(project, plan, linked.repaired(), python),
                folders,
                conf(plan, linked.repaired()),
                linked,
                linking.installed.jars,
                python,
                project);
    }

    static Map<String, String> conf(Plan plan, Repaired repaired) {
        Cluster cluster = plan.cluster();
        return cluster == null ? LocalConf.of(plan, repaired.published()) : ClusterConf.of(plan, cluster, repaired);
    }

    /** What its driver is told, to run {@code program} here or on its cluster. {@code events} is a folder for event logs. */
    Session.Work work(
            Workspace workspace, Project project, Program program, Map<String, String> settings, @Nullable Path events)
            throws IOException {
        List<String> secrets = Planner.secretValues(project, workspace.variables());
        Cluster cluster = plan.cluster();
        if (cluster == null) {
            return new Session.Work(
                    program,
                    linked.code(),
                    sourceFolders,
                    events == null ? settings : LocalConf.withEventLog(settings, events),
                    secrets);
        }
        List<String> code = new ArrayList<>(installed);
        code.addAll(linked.code());
        return new Session.Work(
                new Shipping(workspace, project, this, cluster).submission(program, settings, events),
                code,
                sourceFolders,
                Map.of(),
                secrets);
    }

    /** A warm driver would keep its secrets, its hold on the metastore, or its ties to a cluster. */
    static boolean needsOwnJvm(Plan plan, Map<String, String> conf) {
        return plan.cluster() != null || !plan.pipeline().secrets().isEmpty() || Metastore.isEmbedded(conf);
    }

    /** Changes with its code and its libraries. */
    String codeKey() {
        List<String> parts = new ArrayList<>(List.of(linked.repaired().key()));
        for (String jar : linked.code()) {
            parts.add(Path.of(jar).getFileName().toString());
        }
        if (plan.program() instanceof Program.Sql sql) {
            parts.add(sql.text());
        } else if (python != null) {
            parts.addAll(python.modules.texts().values());
            parts.add(python.packages.pins().toString());
        }
        return Sha256.of(parts.toString()).substring(0, 16);
    }

    /** Changes with the files beside a Python pipeline's modules, such as its SQL, and with the local {@code files}. */
    String resourceKey() throws IOException {
        Map<String, Path> files = new TreeMap<>();
        for (String address : conf.getOrDefault("spark.files", "").split(",")) {
            // Spark also accepts a space, and an alias after `#`.
            Path file = address.startsWith("file:/")
                    ? Path.of(URI.create(address.strip().replace(" ", "%20")).getPath())
                    : null;
            if (file != null && Files.isRegularFile(file)) {
                files.put("files/" + file.getFileName(), file);
            }
        }
        if (python != null) {
            files.putAll(PythonFiles.listResources(project, plan, python.path, python.modules));
        }
        StringBuilder state = new StringBuilder();
        for (Map.Entry<String, Path> file : files.entrySet()) {
            // A checkout gives a file a new time, so the content counts where it is cheap to read.
            boolean small = Files.size(file.getValue()) <= MAX_HASHED_BYTES;
            state.append(file.getKey()).append(small ? Sha256.of(file.getValue()) : FileStamp.read(file.getValue()));
        }
        return files.isEmpty() ? "" : Sha256.of(state.toString()).substring(0, 16);
    }

    /** What the history keeps of it. */
    History.Start start(Secrets secrets, Provenance provenance) {
        SparkRuntime runtime = jvm.environment().runtime();
        List<String> libraries = new ArrayList<>();
        for (Library library : jvm.environment().libraries()) {
            libraries.add(library.coordinates());
        }
        Map<String, Object> environment = new LinkedHashMap<>();
        environment.put("sparkModuleVersion", runtime.id());
        provenance.describeSelection(plan.pipeline(), environment);
        if (plan.cluster() != null) {
            environment.put(Observation.CLUSTER, plan.cluster().name());
        }
        environment.put("sparkVersion", runtime.spark());
        environment.put("javaVersion", jvm.jdk().version());
        environment.put("scalaVersion", runtime.scala());
        if (python != null) {
            python.describe(environment, libraries);
        }
        Map<String, String> origins = new LinkedHashMap<>();
        for (String key : conf.keySet()) {
            origins.put(key, provenance.originOf(key, plan));
        }
        environment.put(Observation.CONF, masked(conf, secrets));
        environment.put(Observation.ORIGINS, origins);
        if (!plan.site().variables().isEmpty()) {
            environment.put("site", plan.site().listFiles());
        }
        environment.put("env", masked(plan.env(), secrets));
        environment.put("libraries", libraries);
        environment.put("repairs", Check.json(linked.repaired().repairs()));
        environment.put("repairPolicy", Lock.REPAIR_POLICY);
        return new History.Start(
                plan.name(), runtime.id(), plan.profile(), plan.time(), masked(plan.params(), secrets), environment);
    }

    /** As Spark does, a value is also hidden when its name says that it is a credential. */
    static Map<String, String> masked(Map<String, String> values, Secrets secrets) {
        Map<String, String> masked = new LinkedHashMap<>();
        for (Map.Entry<String, String> entry : values.entrySet()) {
            boolean sensitive = Observation.isCredential(entry.getKey());
            masked.put(entry.getKey(), sensitive ? Secrets.MASK : secrets.mask(entry.getValue()));
        }
        return masked;
    }

    @Override
    public String toString() {
        return plan.name();
    }
}
