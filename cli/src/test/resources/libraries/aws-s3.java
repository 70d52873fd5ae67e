// needs: software.amazon.awssdk:s3:2.29.52
// prints: pong pong
import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;
import java.net.URI;
import org.apache.spark.sql.SparkSession;
import software.amazon.awssdk.auth.credentials.*;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.*;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        var server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 4);
            exchange.getResponseBody().write("pong".getBytes());
            exchange.close();
        });
        server.start();
        String address = "http://127.0.0.1:" + server.getAddress().getPort();
        var keys = StaticCredentialsProvider.create(AwsBasicCredentials.create("a", "b"));
        try (var plain = S3Client.builder().region(Region.EU_WEST_1).credentialsProvider(keys)
                        .endpointOverride(URI.create(address)).forcePathStyle(true).build();
                var async = S3AsyncClient.builder().region(Region.EU_WEST_1).credentialsProvider(keys)
                        .endpointOverride(URI.create(address)).forcePathStyle(true).build()) {
            return plain.getObjectAsBytes(get -> get.bucket("lake").key("k")).asUtf8String() + " "
                    + async.getObject(get -> get.bucket("lake").key("k"), AsyncResponseTransformer.toBytes()).get().asUtf8String();
        } finally {
            server.stop(0);
        }
    }
}
