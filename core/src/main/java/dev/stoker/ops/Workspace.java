package dev.stoker.ops;

import dev.stoker.launch.Compilers;
import dev.stoker.launch.Drivers;
import dev.stoker.launch.Jvm;
import dev.stoker.linkage.Repaired;
import dev.stoker.plan.Plan;
import dev.stoker.plan.Planner;
import dev.stoker.project.Cluster;
import dev.stoker.project.Manifest;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Secrets;
import dev.stoker.protocol.placeholder.RunTime;
import dev.stoker.report.Reporter;
import dev.stoker.report.Silence;
import dev.stoker.resolve.Environments;
import dev.stoker.resolve.Policy;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Cache;
import dev.stoker.template.BuildFiles;
import dev.stoker.template.OwnFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where and for whom an operation takes place.
 *
 * @param directory an absolute path in the project, or where one is to be made
 * @param variables the caller's environment
 * @param driverJar the jar that runs inside Spark, as it was installed
 */
public record Workspace(
        Path directory, Map<String, String> variables, Policy policy, Reporter reporter, Path driverJar) {
    public Path root() {
        return Project.findRoot(directory);
    }

    /** The project, with the dependencies of the user's own build files. */
    public Project project() throws IOException {
        Project project = Manifest.read(root());
        Pinning.rejectLongPins(project, this);
        return ownFiles().wereHandedOver(project)
                ? Templates.takeOver(this)
                : ownFiles().addTo(project);
    }

    public Workspace in(Path other) {
        return new Workspace(other, variables, policy, reporter, driverJar);
    }

    OwnFiles ownFiles() {
        return new OwnFiles(cache(), policy.offline(), reporter);
    }

    BuildFiles buildFiles() {
        return new BuildFiles(cache(), reporter, driverJar);
    }

    public Workspace reportingTo(Reporter other) {
        return new Workspace(directory, variables, policy, other, driverJar);
    }

    /** All of the project's, so that none shows in what another pipeline prints. */
    Secrets secrets(Project project) {
        return new Secrets(Planner.secretValues(project, variables));
    }

    Workspace silent() {
        return reportingTo(new Silence());
    }

    Cache cache() {
        return Cache.locate(variables);
    }

    Environments environments() {
        return new Environments(cache(), policy, reporter, buildFiles());
    }

    Compilers compilers() throws IOException {
        return new Compilers(driverJar());
    }

    Drivers drivers() throws IOException {
        return new Drivers(cache(), reporter);
    }

    /** The built-in runtimes and those that the user has added. */
    public Catalog catalog() {
        return Catalog.of(cache());
    }

    /** The time by which pins expire and releases age. {@code STOKER_NOW} sets it. */
    public Instant now() {
        String set = variables.getOrDefault("STOKER_NOW", "");
        return set.isEmpty() ? Instant.now() : RunTime.parse(set);
    }

    /** The day of {@link #now} in UTC, so that a pin ends at one moment on every machine. */
    public LocalDate today() {
        return LocalDate.ofInstant(now(), ZoneOffset.UTC);
    }

    SparkRuntime runtimeOf(Pipeline pipeline) {
        return catalog().get(pipeline.runtime().value(), pipeline.runtime().location());
    }

    /** Drivers use a copy of Stoker's jar, which a new build of Stoker does not touch. */
    Jvm jvm(Project project, Plan plan, Repaired repaired) throws IOException {
        Cache cache = cache();
        Path copy = cache.jar(
                cache.addCopy(driverJar).sha256(), driverJar.getFileName().toString());
        return Jvm.of(project.root(), copy, plan, repaired, variables);
    }

    /** The same with the interpreter and the path of a Python pipeline. */
    Jvm jvm(Project project, Plan plan, Repaired repaired, @Nullable PythonSide python) throws IOException {
        Jvm jvm = jvm(project, plan, repaired);
        Cluster cluster = plan.cluster();
        if (cluster != null && cluster.remoteDriver()) {
            // Spark sends a standalone master the submitter's whole environment. Secrets go by another way.
            Map<String, String> open = new HashMap<>(jvm.variables());
            project.pipelines().values().forEach(each -> each.secrets().forEach(name -> open.remove(name.value())));
            Secrets secrets = secrets(project);
            plan.env().forEach((name, value) -> open.compute(name, (key, old) -> secrets.occurIn(value) ? null : old));
            return jvm.with(open);
        }
        return python == null ? jvm : jvm.with(python.variables(jvm.variables()));
    }

    @Override
    public String toString() {
        return directory.toString();
    }
}
