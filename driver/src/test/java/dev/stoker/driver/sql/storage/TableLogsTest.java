package dev.stoker.driver.sql.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableLogsTest {
    @ParameterizedTest
    @CsvSource({
        "t/_delta_log/00000000000000000000.json, delta",
        "t/.hoodie/hoodie.properties, hudi",
        "t/metadata/v3.metadata.json, iceberg",
        "t/schema/schema-0, paimon",
        "t/_versions/1.manifest, lance",
        "t/day=1/delta_0000001_0000001_0000/bucket_00000, Hive ACID",
        "t/base_0000007_v0000012/000000_0, Hive ACID",
        "base_20270101/orders.csv, none",
        "schema/orders.json, none",
        "metadata/orders.json, none"
    })
    void findTableReturnsTheFormatOnlyForAFileOfALog(String name, String expectedFormat) {
        TableLogs.Table table = TableLogs.findTable(new DataFile(URI.create("file:/data/" + name), name, 1));
        assertThat(table == null ? "none" : table.format()).isEqualTo(expectedFormat);
    }
}
