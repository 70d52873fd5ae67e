package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocateTest {
    @Test
    void aNumberWithoutACountryCodeIsOfTheShopsCountry() {
        assertEquals("FR", Locate.country("01 42 68 53 00", "FR"));
    }

    @Test
    void textThatIsNoNumberHasNoCountry() {
        assertNull(Locate.country("none", "FR"));
    }

    @Test
    void thePipelineAddsTheCountry(@TempDir Path folder) throws IOException {
        Path orders = Files.writeString(
                folder.resolve("orders.csv"), "id,day,shop,phone,cents\n1,2027-01-04,FR,+44 20 7031 3000,250\n");
        String located = folder.resolve("located").toString();

        Locate.main(new String[] {orders.toString(), located});

        Row order = SparkSession.active().read().parquet(located).first();
        assertEquals("GB", order.getAs("country"));
    }
}
