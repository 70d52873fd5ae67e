// needs: org.apache.arrow:arrow-vector:15.0.2
// needs: org.apache.arrow:arrow-memory-netty:15.0.2
// prints: [5]
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        try (var allocator = new RootAllocator(); var vector = new IntVector("v", allocator)) {
            vector.setSafe(0, 5);
            vector.setValueCount(1);
            return vector.toString();
        }
    }
}
