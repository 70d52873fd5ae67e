package dev.stoker.launch;

import com.sun.security.auth.module.UnixSystem;
import dev.stoker.linkage.Repaired;
import dev.stoker.plan.Plan;
import dev.stoker.project.Cluster;
import dev.stoker.protocol.Text;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Library;
import dev.stoker.runtime.Jdk;
import dev.stoker.store.Sha256;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * All of a run that is fixed when its JVM starts. Runs for which it is equal can share a driver.
 *
 * @param environment with its libraries repaired
 * @param firstOnClassPath the value of {@code spark.driver.extraClassPath}, and the libraries that replace the runtime's
 * @param lastOnClassPath the directories of the site's configuration, and the local jars that it names
 * @param siteStamp changes with the site's configuration, which Hadoop and Hive keep in static fields
 * @param variables the whole environment of the run
 */
public record Jvm(
        Path root,
        Path driverJar,
        Environment environment,
        List<String> options,
        List<String> firstOnClassPath,
        List<String> lastOnClassPath,
        String siteStamp,
        Map<String, String> variables) {

    /** Variables that the JVM, Hadoop or a cloud's client reads once and remembers. */
    private static final List<String> FIXED_PREFIXES = List.of(
            "SPARK_",
            "HADOOP_",
            "HIVE_",
            "JAVA_",
            "JDK_",
            "_JAVA_",
            "LC_",
            "LD_",
            "DYLD_",
            "KRB5",
            "AWS_",
            "AZURE_",
            "GOOGLE_",
            "LOG4J_",
            "OMP_",
            "OPENBLAS_",
            "MKL_");

    /** The launcher script exports the umask, which a JVM inherits and can neither read nor change. */
    private static final List<String> FIXED_NAMES =
            List.of("PATH", "HOME", "USER", "TZ", "LANG", "TMPDIR", "STOKER_UMASK");

    public static Jvm of(Path root, Path driverJar, Plan plan, Repaired repaired, Map<String, String> caller)
            throws IOException {
        Environment environment = repaired.environment();
        Cluster cluster = plan.cluster();
        Map<String, String> variables = cluster == null
                ? LocalConf.variables(caller, plan.env(), environment.sparkHome())
                : ClusterConf.variables(cluster, caller, plan.env(), environment.sparkHome());
        variables.putAll(plan.site().variables());
        List<String> last = new ArrayList<>(plan.site().getDirectories());
        String siteStamp = plan.site().computeStamp();
        if (cluster != null && cluster.remoteDriver()) {
            // This JVM only submits. The driver's options and paths are those of another machine.
            return new Jvm(
                    root, driverJar, environment, JvmOptions.chosen(Map.of()), List.of(), last, siteStamp, variables);
        }
        Text libraryPath = plan.conf().get("spark.driver.extraLibraryPath");
        if (libraryPath != null) {
            String name = System.getProperty("os.name").startsWith("Mac") ? "DYLD_LIBRARY_PATH" : "LD_LIBRARY_PATH";
            variables.merge(name, libraryPath.value(), (old, first) -> first + File.pathSeparator + old);
        }
        Text classPath = plan.conf().get("spark.driver.extraClassPath");
        List<String> first = new ArrayList<>(classPath == null ? List.of() : List.of(classPath.value()));
        first.addAll(repaired.firstOnClassPath());
        Text siteJars = plan.conf().get("spark.jars");
        for (String jar : siteJars == null ? new String[0] : siteJars.value().split(",")) {
            String path = jar.strip().replaceFirst("^(file|local):/+", "/");
            last.addAll(path.startsWith("/") ? List.of(path.replaceFirst("/\\*\\.jar$", "/*")) : List.of());
        }
        return new Jvm(root, driverJar, environment, JvmOptions.chosen(plan.conf()), first, last, siteStamp, variables);
    }

    public Jdk jdk() {
        return Jdk.forRuntime(environment.runtime(), variables);
    }

    public Jvm with(Map<String, String> others) {
        return new Jvm(root, driverJar, environment, options, firstOnClassPath, lastOnClassPath, siteStamp, others);
    }

    /** With more libraries, which need no repair. */
    public Jvm adding(List<Library> more) {
        List<Library> libraries = new ArrayList<>(environment.libraries());
        libraries.addAll(more);
        Environment larger =
                new Environment(environment.runtime(), environment.sparkHome(), libraries, environment.dependencies());
        return new Jvm(root, driverJar, larger, options, firstOnClassPath, lastOnClassPath, siteStamp, variables);
    }

    /** A warm driver starts with these alone, so that nothing else of its first caller's stays in it. */
    Map<String, String> fixedVariables() {
        Map<String, String> fixed = new TreeMap<>();
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            boolean isFixed = FIXED_NAMES.contains(variable.getKey());
            for (String prefix : FIXED_PREFIXES) {
                isFixed |= variable.getKey().startsWith(prefix);
            }
            if (isFixed) {
                fixed.put(variable.getKey(), variable.getValue());
            }
        }
        return fixed;
    }

    List<String> libraryNames() {
        List<String> names = new ArrayList<>();
        for (Library library : environment.libraries()) {
            names.add(library.coordinates());
        }
        return names;
    }

    /** Changes with the code that is loaded once: Stoker's, the JDK's, Spark's and the libraries'. */
    String codeKey() {
        StringBuilder text = new StringBuilder(driverJar + "\n" + jdk());
        text.append('\n').append(environment.sparkHome());
        for (Library library : environment.libraries()) {
            text.append('\n').append(library.file());
        }
        return Sha256.of(text.toString());
    }

    public String key() {
        // A process keeps the groups that it started with, and they decide who can read its files.
        UnixSystem user = new UnixSystem();
        return Sha256.of(root + "\n" + codeKey() + "\n" + options + "\n" + firstOnClassPath + "\n" + lastOnClassPath
                + siteStamp + fixedVariables() + user.getGid() + Arrays.toString(user.getGroups()));
    }

    @Override
    public String toString() {
        return "a JVM for " + root;
    }
}
