package shop;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;

/** An ordinary Spark program: it imports nothing of Stoker's, and runs under spark-submit too. */
public final class Locate {
    public static void main(String[] args) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        var country = udf((UDF2<String, String, String>) Locate::country, DataTypes.StringType);
        spark.read()
                .option("header", true)
                .schema("id BIGINT, day DATE, shop STRING, phone STRING, cents BIGINT")
                .csv(args[0])
                .withColumn("country", country.apply(col("phone"), col("shop")))
                .drop("phone")
                .write()
                .mode("overwrite")
                .parquet(args[1]);
    }

    /** A number without a country code is read as one of the shop's own country. */
    static String country(String phone, String shop) {
        PhoneNumberUtil numbers = PhoneNumberUtil.getInstance();
        try {
            return numbers.getRegionCodeForNumber(numbers.parse(phone, shop));
        } catch (NumberParseException notANumber) {
            return null;
        }
    }
}
