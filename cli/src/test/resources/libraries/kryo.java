// needs: com.esotericsoftware:kryo:5.6.2
// prints: [1, 2]
import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.*;
import java.util.*;
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        var kryo = new Kryo();
        kryo.setRegistrationRequired(false);
        kryo.setOptimizedGenerics(false);
        var out = new Output(64);
        kryo.writeClassAndObject(out, new ArrayList<>(List.of(1, 2)));
        return kryo.readClassAndObject(new Input(out.toBytes()));
    }
}
