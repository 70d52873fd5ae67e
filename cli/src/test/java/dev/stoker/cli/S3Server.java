package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Moto's S3 server on loopback, with one bucket. The first use installs it from PyPI into {@code target}. */
final class S3Server implements AutoCloseable {
    static final String BUCKET = "lake";

    private static final String REQUIREMENT = "moto[s3,server]==5.2.7";
    private static final Pattern KEY = Pattern.compile("<Key>(.*?)</Key>");

    private final HttpClient client = HttpClient.newHttpClient();
    private final String endpoint;
    private final Process process;

    S3Server(Path logFile) throws Exception {
        Path environment = TestProject.CHECKOUT.resolve("target/moto");
        if (!Files.exists(environment.resolve("bin/moto_server"))) {
            runCommand(logFile, "python3", "-m", "venv", environment.toString());
            runCommand(logFile, environment.resolve("bin/pip").toString(), "install", REQUIREMENT);
        }
        int port;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        endpoint = "http://127.0.0.1:" + port;
        ProcessBuilder builder = new ProcessBuilder(
                environment.resolve("bin/moto_server").toString(), "-H", "127.0.0.1", "-p", Integer.toString(port));
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        process = builder.redirectErrorStream(true)
                .redirectOutput(logFile.toFile())
                .start();
        TestProject.await("the S3 server", () -> {
            assertThat(process.isAlive()).as(Files.readString(logFile)).isTrue();
            return Files.readString(logFile).contains("Running on");
        });
        sendRequest("PUT", "");
    }

    private static void runCommand(Path logFile, String... command) throws Exception {
        int status = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(logFile.toFile())
                .start()
                .waitFor();
        assertThat(status).as(Files.readString(logFile)).isZero();
    }

    /** Hadoop's settings for this server, with static credentials. */
    Map<String, String> getHadoopSettings() {
        return Map.of(
                "fs.s3a.endpoint", endpoint,
                "fs.s3a.endpoint.region", "us-east-1",
                "fs.s3a.path.style.access", "true",
                "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "fs.s3a.access.key", "test-access",
                "fs.s3a.secret.key", "test-secret");
    }

    List<String> listKeys(String prefix) throws IOException, InterruptedException {
        return KEY.matcher(
                        sendRequest("GET", "?list-type=2&prefix=" + URLEncoder.encode(prefix, StandardCharsets.UTF_8)))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    void deleteKey(String key) throws IOException, InterruptedException {
        sendRequest("DELETE", "/" + key);
    }

    private String sendRequest(String method, String suffix) throws IOException, InterruptedException {
        // The server needs a credential's form, and checks no signature.
        HttpRequest request = HttpRequest.newBuilder(URI.create(endpoint + "/" + BUCKET + suffix))
                .header(
                        "Authorization",
                        "AWS4-HMAC-SHA256 Credential=test-access/20270101/us-east-1/s3/aws4_request,"
                                + " SignedHeaders=host, Signature=0")
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isLessThan(300);
        return response.body();
    }

    @Override
    public void close() {
        process.destroyForcibly();
        client.close();
    }
}
