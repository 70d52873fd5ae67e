package dev.stoker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The submission that is built for Kubernetes. A server on loopback takes the driver's pod and refuses it. */
class KubernetesIT {

    @Test
    @Tag("full")
    void sparksOwnCodeBuildsAPodWithStagedFilesAndNoSecret(@TempDir Path folder) throws Exception {
        List<String> pods = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/api/v1/namespaces/data/pods", exchange -> {
            pods.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(403, -1);
            exchange.close();
        });
        server.start();
        String cluster = """
                [clusters.kube]
                master = "k8s://http://127.0.0.1:%d"
                deploy-mode = "cluster"
                """.formatted(server.getAddress().getPort());
        try (TestProject project = ClusterProject.create(folder.resolve("project"), cluster)) {
            Programs.write(project, "")
                    .variable("KUBECONFIG", folder.resolve("none").toString())
                    .variable("SPARK_LOCAL_IP", "127.0.0.1");
            project.stoker("run", "job", "--cluster", "kube")
                    .exitsWith(2)
                    .says("needs an image", "needs shared storage");

            ClusterProject.declare(
                    project, cluster + """
                    [clusters.kube.conf]
                    "spark.kubernetes.container.image" = "spark:3.5.5-java17"
                    "spark.kubernetes.namespace" = "data"
                    "spark.kubernetes.file.upload.path" = "%s"
                    """.formatted(folder.resolve("shared").toUri()), "");
            assertThat(project.stoker("run", "native", "--cluster", "kube", "--dry-run")
                            .succeeds()
                            .out())
                    .contains(
                            "--master k8s://http://127.0.0.1",
                            "--deploy-mode cluster",
                            "python.tar.gz#stoker-python",
                            "main.py");

            project.stoker("run", "job", "--cluster", "kube").exitsWith(3).says("error[cluster-submission]");
            assertThat(pods.get(0))
                    .contains(
                            "spark:3.5.5-java17",
                            "dev.stoker.driver.cluster.Launcher",
                            "/shared/stoker/runs/",
                            "\"REGION\"")
                    .doesNotContain(ClusterProject.SECRET);
            assertThat(folder.resolve("shared/stoker/files")).isNotEmptyDirectory();
            assertThat(folder.resolve("shared/stoker/runs")).isEmptyDirectory();
        } finally {
            server.stop(0);
        }
    }
}
