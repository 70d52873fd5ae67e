package dev.stoker.project;

import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.cluster.Manager;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One {@code [clusters.x]} table.
 *
 * @param runtime the Spark that is installed there; null on YARN, to which the submitter brings one
 * @param remoteDriver whether the driver runs on the cluster too, which Spark calls cluster mode
 * @param staging a folder that this machine and every node reach under this address
 * @param platform the nodes' system and processor, if they differ from this machine's
 */
public record Cluster(
        String name,
        String master,
        Manager manager,
        @Nullable Text runtime,
        boolean remoteDriver,
        @Nullable String staging,
        @Nullable Text platform,
        Settings settings,
        Location location) {

    /** Wherever a cluster is named, this name means this machine. */
    public static final String LOCAL = "local";

    public static final String MASTER = "spark.master";
    public static final String DEPLOY_MODE = "spark.submit.deployMode";

    static Cluster read(String name, Section section, Settings settings, Text projectRuntime) {
        if (name.equals(LOCAL)) {
            section.invalid(section.location(), "the name `local` means this machine", "rename the cluster");
        }
        Text master = section.required("master", "spark://master.example.com:7077");
        String address = master == null ? "yarn" : master.value().strip();
        Manager manager = Manager.of(address);
        if (manager == null) {
            section.invalid(
                    section.locationOf("master"),
                    "`" + address + "` is not the master of a cluster",
                    "write spark://HOST:PORT, yarn, or k8s://https://HOST:PORT");
        }
        Text runtime = section.text("runtime");
        Text mode = section.has("deploy-mode")
                ? section.text("deploy-mode")
                : settings.conf().get(DEPLOY_MODE);
        String chosen = mode == null ? "client" : mode.value().toLowerCase(Locale.ROOT);
        if (mode != null && !List.of("client", "cluster").contains(chosen)) {
            section.invalid(
                    mode.location(), "unknown deploy mode `" + mode.value() + "`", "write \"client\" or \"cluster\"");
        }
        return new Cluster(
                name,
                address,
                manager == null ? Manager.YARN : manager,
                manager == Manager.YARN ? null : runtime != null ? runtime : projectRuntime,
                chosen.equals("cluster"),
                section.string("staging"),
                section.text("platform"),
                settings,
                section.location());
    }

    public String deployMode() {
        return remoteDriver ? "cluster" : "client";
    }

    /** Whether its master listens on this machine alone, so that its workers are here too. */
    public boolean isOnLoopback() {
        return master.matches("spark://(localhost|127(\\.\\d+){3}|\\[::1]):\\d+");
    }

    /** Whether a pipeline on this runtime can be sent to it. */
    public boolean runs(String runtimeId) {
        return runtime == null || runtime.value().equals(runtimeId);
    }
}
