package dev.stoker.driver.sql.output;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * What {@code DESCRIBE TABLE EXTENDED} tells of a table in any catalog.
 *
 * @param provider in lower case; empty if the catalog names none
 * @param location empty if the catalog names none
 */
record TableDescription(String provider, String location, List<PartitionField> partitionFields) {
    private static final String IDENTITY = "identity";
    private static final Pattern TRANSFORM = Pattern.compile("(\\w+)\\((?:\\d+, )?(.*?)(?:, \\d+)?\\)");

    /** For {@code days(time)}, the transform is {@code days} and the column is {@code time}. */
    record PartitionField(String transform, String column) {
        boolean isIdentity() {
            return transform.equals(IDENTITY);
        }
    }

    static TableDescription load(SparkSession spark, String name) {
        List<PartitionField> fields = new ArrayList<>();
        Map<String, String> details = new HashMap<>();
        String section = "";
        for (Row row : spark.sql("DESCRIBE TABLE EXTENDED " + name).collectAsList()) {
            String first = row.getString(0);
            if (first.isEmpty() || (first.startsWith("# ") && !first.equals("# col_name"))) {
                section = first;
            } else if (section.startsWith("# Detailed") && !row.isNullAt(1)) {
                details.put(first, row.getString(1));
            } else if (section.startsWith("# Partition") && first.matches("Part \\d+")) {
                Matcher transform = TRANSFORM.matcher(row.getString(1));
                fields.add(
                        transform.matches()
                                ? new PartitionField(transform.group(1), unquote(transform.group(2)))
                                : new PartitionField(IDENTITY, unquote(row.getString(1))));
            } else if (section.startsWith("# Partition")
                    && !first.equals("# col_name")
                    && !first.equals("Not partitioned")) {
                fields.add(new PartitionField(IDENTITY, unquote(first)));
            }
        }
        return new TableDescription(
                details.getOrDefault("Provider", "").toLowerCase(Locale.ROOT),
                details.getOrDefault("Location", ""),
                fields);
    }

    private static String unquote(String column) {
        return column.replace("`", "");
    }

    /** The source columns of the partition fields, each once. */
    List<String> listPartitionColumns(boolean withBuckets) {
        return partitionFields.stream()
                .filter(field -> withBuckets || !field.transform().equals("bucket"))
                .map(PartitionField::column)
                .distinct()
                .toList();
    }

    boolean hasOnlyIdentityPartitions() {
        return partitionFields.stream().allMatch(PartitionField::isIdentity);
    }
}
