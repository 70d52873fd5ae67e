package lake;

import io.delta.tables.DeltaTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** What the pipelines share. */
final class Lake {
    static SparkSession spark() {
        return SparkSession.builder().getOrCreate();
    }

    static StructType countsSchema() throws IOException {
        try (InputStream ddl = Lake.class.getResourceAsStream("/counts.ddl")) {
            return StructType.fromDDL(new String(ddl.readAllBytes(), StandardCharsets.UTF_8));
        }
    }

    static DeltaTable stock(String path) throws IOException {
        if (!DeltaTable.isDeltaTable(spark(), path)) {
            DeltaTable.create(spark())
                    .location(path)
                    .addColumns(countsSchema().add("counted", "DATE"))
                    .execute();
        }
        return DeltaTable.forPath(spark(), path);
    }
}
