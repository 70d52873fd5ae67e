// needs: com.squareup.okhttp3:okhttp:4.12.0
// needs: org.jetbrains.kotlin:kotlin-reflect:1.9.25
// prints: pong true
import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;
import kotlin.jvm.JvmClassMappingKt;
import kotlin.reflect.jvm.ReflectJvmMapping;
import okhttp3.*;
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
        try (var response = new OkHttpClient().newCall(new Request.Builder().url(address).build()).execute()) {
            var member = JvmClassMappingKt.getKotlinClass(okio.ByteString.class).getMembers().stream()
                    .filter(each -> each.getName().equals("sha256")).findFirst().orElseThrow();
            return response.body().string() + " " + (ReflectJvmMapping.getJavaType(member.getReturnType()) == okio.ByteString.class);
        } finally {
            server.stop(0);
        }
    }
}
