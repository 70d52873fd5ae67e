// needs: org.glassfish.jersey.core:jersey-client:3.1.9
// needs: org.glassfish.jersey.inject:jersey-hk2:3.1.9
// prints: pong
import com.sun.net.httpserver.HttpServer;
import jakarta.ws.rs.client.ClientBuilder;
import java.net.InetSocketAddress;
import org.apache.spark.sql.SparkSession;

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
        try (var client = ClientBuilder.newClient()) {
            return client.target(address).request().get(String.class);
        } finally {
            server.stop(0);
        }
    }
}
