package dev.stoker.driver.cluster;

import dev.stoker.driver.sql.storage.Notice;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Submission;
import dev.stoker.protocol.cluster.ClusterError;
import dev.stoker.protocol.cluster.Expected;
import dev.stoker.protocol.cluster.Manager;
import java.io.IOException;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.DeployMessages;
import org.apache.spark.deploy.SparkSubmit;
import org.apache.spark.rpc.RpcAddress;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.reflect.ClassTag$;

/** The little that Stoker says to a cluster manager by itself: whether it is there, and that an application must end. */
final class Managers {

    private static final int CONNECTING_MILLIS = 10_000;

    private final Submission submission;
    private final Configuration hadoop;

    Managers(Submission submission, Configuration hadoop) {
        this.submission = submission;
        this.hadoop = hadoop;
    }

    /** Spark and Hadoop would go on trying, for a minute and for a quarter of an hour. */
    void requireListening() {
        List<String> addresses = switch (submission.manager()) {
            case STANDALONE -> masters();
            case YARN ->
                new YarnConfiguration(hadoop).getBoolean(YarnConfiguration.RM_HA_ENABLED, false)
                        ? List.of()
                        : List.of(new YarnConfiguration(hadoop).get(YarnConfiguration.RM_ADDRESS));
            case KUBERNETES -> List.of();
        };
        Diagnostic error = Diagnostic.of(
                ClusterError.CLUSTER_UNREACHABLE, "cannot reach the master of cluster `" + submission.cluster() + "`");
        for (String address : addresses) {
            int colon = address.lastIndexOf(':');
            try (Socket socket = new Socket()) {
                socket.connect(
                        colon < 0
                                ? new InetSocketAddress(address, YarnConfiguration.DEFAULT_RM_PORT)
                                : new InetSocketAddress(
                                        address.substring(0, colon), Integer.parseInt(address.substring(colon + 1))),
                        CONNECTING_MILLIS);
                return;
            } catch (IOException | IllegalArgumentException failure) {
                error = error.note(address + ": " + failure);
            }
        }
        if (!addresses.isEmpty()) {
            throw error.at(submission.expected().declaration())
                    .hint("check that it is running, and the address in "
                            + (submission.manager() == Manager.YARN ? "yarn-site.xml" : "`master`"))
                    .exception();
        }
    }

    /** A standalone master of another Scala cannot read Spark's messages, and would look merely slow. Null if it can. */
    @Nullable
    Diagnostic misunderstanding() {
        StringWriter trace = new StringWriter();
        withMasters(master -> {}, failure -> failure.printStackTrace(new java.io.PrintWriter(trace)));
        if (!trace.toString().contains("InvalidClassException")) {
            return null;
        }
        Expected expected = submission.expected();
        return Diagnostic.of(
                        ClusterError.CLUSTER_SCALA,
                        "cluster `" + submission.cluster() + "` does not run Spark " + expected.spark() + " with Scala "
                                + expected.scala() + ": its master was built for another Scala")
                .at(expected.declaration())
                .hint("`stoker cluster check " + submission.cluster() + "` finds its version; write that as `runtime`");
    }

    /** {@code id} is that of a standalone driver, a YARN application or a Kubernetes pod. */
    void kill(String id) throws Exception {
        switch (submission.manager()) {
            case STANDALONE ->
                withMasters(
                        master -> master.askSync(
                                new DeployMessages.RequestKillDriver(id), ClassTag$.MODULE$.apply(Object.class)),
                        failure -> Notice.show("Failed", "to reach a master: " + failure));
            case YARN -> {
                try (YarnClient yarn = YarnClient.createYarnClient()) {
                    yarn.init(new YarnConfiguration(hadoop));
                    yarn.start();
                    yarn.killApplication(ApplicationId.fromString(id));
                }
            }
            case KUBERNETES -> {
                List<String> words = new ArrayList<>(List.of("--master", submission.master(), "--kill", id));
                submission.conf().forEach((key, value) -> words.addAll(List.of("--conf", key + "=" + value)));
                new SparkSubmit().doSubmit(words.toArray(new String[0]));
            }
        }
    }

    private List<String> masters() {
        return List.of(submission.master().substring("spark://".length()).split(","));
    }

    private void withMasters(Consumer<RpcEndpointRef> action, Consumer<Exception> failures) {
        SparkConf conf = new SparkConf();
        submission.conf().forEach(conf::set);
        submission.inDriver().forEach(conf::set);
        RpcEnv rpc = RpcEnv.create(
                "stoker",
                Utils.localHostName(),
                0,
                conf,
                new org.apache.spark.SecurityManager(conf, Option.empty(), authenticationFile()),
                true);
        try {
            for (String address : masters()) {
                try {
                    action.accept(rpc.setupEndpointRef(RpcAddress.fromSparkURL("spark://" + address), "Master"));
                } catch (Exception failure) {
                    failures.accept(failure);
                }
            }
        } finally {
            rpc.shutdown();
        }
    }

    private static org.apache.spark.internal.config.ConfigEntry<Option<String>> authenticationFile() {
        return org.apache.spark.internal.config.package$.MODULE$.AUTH_SECRET_FILE();
    }
}
