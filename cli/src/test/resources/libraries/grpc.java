// needs: io.grpc:grpc-netty:1.68.1
// needs: io.grpc:grpc-services:1.68.1
// needs: io.grpc:grpc-stub:1.68.1
// needs: io.grpc:grpc-protobuf:1.68.1
// prints: SERVING
import io.grpc.health.v1.*;
import io.grpc.netty.*;
import io.grpc.protobuf.services.HealthStatusManager;
import java.net.InetSocketAddress;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        var server = NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
                .addService(new HealthStatusManager().getHealthService()).build().start();
        var channel = NettyChannelBuilder.forAddress(new InetSocketAddress("127.0.0.1", server.getPort())).usePlaintext().build();
        var status = HealthGrpc.newBlockingStub(channel).check(HealthCheckRequest.getDefaultInstance()).getStatus();
        channel.shutdownNow();
        server.shutdownNow();
        return status;
    }
}
