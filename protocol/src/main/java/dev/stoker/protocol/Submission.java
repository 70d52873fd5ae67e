package dev.stoker.protocol;

import dev.stoker.protocol.cluster.Expected;
import dev.stoker.protocol.cluster.Manager;
import dev.stoker.protocol.cluster.Parcel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A program for a cluster.
 *
 * @param cluster its name in the manifest
 * @param staging null if the driver serves the parcels itself
 * @param conf what spark-submit is told, and anyone may see
 * @param inDriver settings that are made only inside the driver: those with secrets, and those of a trial
 * @param secretVariables environment variables that reach driver and executors inside Spark's own messages
 * @param eventLog the settings that lead Spark's event log to {@code events}, unless the user's lead it elsewhere
 * @param events the run's folder of event logs; null if none is wanted
 */
public record Submission(
        Program program,
        String cluster,
        Manager manager,
        String master,
        boolean remoteDriver,
        @Nullable String staging,
        Map<String, String> conf,
        Map<String, String> inDriver,
        Map<String, String> secretVariables,
        List<String> secrets,
        Map<String, String> eventLog,
        @Nullable String events,
        List<Parcel> parcels,
        Expected expected)
        implements Program {

    /** The options of spark-submit, but for the main class. {@code addresses} tells where each parcel is, or with "" leaves it out. */
    public List<String> options(Function<Parcel, String> addresses) {
        Map<String, String> all = new TreeMap<>(conf);
        for (Parcel parcel : parcels) {
            String key = switch (parcel.kind()) {
                case JAR, DRIVER -> "spark.jars";
                case FILE -> "spark.files";
                case PYTHON_PACKAGES, PYTHON_MODULES -> "spark.archives";
                case SPARK -> "spark.yarn.archive";
            };
            String address = addresses.apply(parcel);
            if (!address.isEmpty()) {
                all.merge(key, address, (earlier, next) -> earlier + "," + next);
            }
        }
        List<String> words =
                new ArrayList<>(List.of("--master", master, "--deploy-mode", remoteDriver ? "cluster" : "client"));
        for (String list : List.of("jars", "files", "archives")) {
            String value = all.remove("spark." + list);
            words.addAll(value == null ? List.of() : List.of("--" + list, value));
        }
        all.forEach((key, value) -> words.addAll(List.of("--conf", key + "=" + value)));
        return words;
    }

    /** As under spark-submit, whether the program lasts until its last thread that is not a daemon has ended. */
    public boolean awaitsThreads() {
        return manager == Manager.STANDALONE || (manager == Manager.YARN && !remoteDriver);
    }

    public Parcel driverJar() {
        return parcels.stream()
                .filter(parcel -> parcel.kind() == Parcel.Kind.DRIVER)
                .findFirst()
                .orElseThrow();
    }

    @Override
    public String toString() {
        return "a submission to " + cluster;
    }
}
