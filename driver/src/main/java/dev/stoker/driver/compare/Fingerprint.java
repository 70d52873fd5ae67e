package dev.stoker.driver.compare;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.types.StructType;

/** Sums of hashes, which no order of rows changes and which wrap around. Its size depends on the columns alone. */
final class Fingerprint implements Serializable {
    private static final long serialVersionUID = 1;

    private final long[] ofColumn;
    private final long[] withoutColumn;
    private final boolean[] hasFloats;
    private long ofRows;
    private long rows;

    private Fingerprint(int columns) {
        ofColumn = new long[columns];
        withoutColumn = new long[columns];
        hasFloats = new boolean[columns];
    }

    /** Those of these columns of each table, in one job. */
    static List<Fingerprint> of(List<Rows> tables, int[] columns) {
        List<JavaRDD<Fingerprint[]>> passes = new ArrayList<>();
        int count = tables.size();
        for (int index = 0; index < count; index++) {
            int side = index;
            StructType schema = tables.get(side).schema();
            passes.add(tables.get(side).values().mapPartitions(rows -> {
                Fingerprint[] sums = empty(count, columns.length);
                sums[side].addRows(rows, Encoder.ofFields(schema), columns);
                return Collections.singletonList(sums).iterator();
            }));
        }
        return List.of(passes.stream()
                .reduce(JavaRDD::union)
                .orElseThrow()
                .fold(empty(count, columns.length), (sums, more) -> {
                    for (int side = 0; side < count; side++) {
                        sums[side].add(more[side]);
                    }
                    return sums;
                }));
    }

    long rows() {
        return rows;
    }

    boolean hasSameRows(Fingerprint other) {
        return rows == other.rows && ofRows == other.ofRows;
    }

    boolean hasSameColumn(Fingerprint other, int column) {
        return rows == other.rows && ofColumn[column] == other.ofColumn[column];
    }

    boolean hasSameRowsWithout(Fingerprint other, int column) {
        return rows == other.rows && withoutColumn[column] == other.withoutColumn[column];
    }

    boolean hasFloats(int column) {
        return hasFloats[column];
    }

    private static Fingerprint[] empty(int count, int columns) {
        return Stream.generate(() -> new Fingerprint(columns)).limit(count).toArray(Fingerprint[]::new);
    }

    private void addRows(Iterator<InternalRow> all, Encoder[] encoders, int[] columns) {
        Encoding cell = new Encoding();
        long[] hashes = new long[columns.length];
        while (all.hasNext()) {
            addRow(all.next(), encoders, columns, cell, hashes);
        }
    }

    private void addRow(InternalRow row, Encoder[] encoders, int[] columns, Encoding cell, long[] hashes) {
        long sum = 0;
        for (int index = 0; index < columns.length; index++) {
            cell.clear();
            encoders[columns[index]].put(row, columns[index], cell);
            // Seeds that are close would let a difference in the value cancel that in the column.
            hashes[index] = cell.hash(XXH64.hashInt(index, 0));
            hasFloats[index] |= cell.hasFloats();
            ofColumn[index] += hashes[index];
            sum += hashes[index];
        }
        for (int index = 0; index < columns.length; index++) {
            withoutColumn[index] += XXH64.hashLong(sum - hashes[index], 0);
        }
        // Hashing the sum ties the cells of a row together.
        ofRows += XXH64.hashLong(sum, 0);
        rows++;
    }

    private void add(Fingerprint other) {
        for (int index = 0; index < ofColumn.length; index++) {
            ofColumn[index] += other.ofColumn[index];
            withoutColumn[index] += other.withoutColumn[index];
            hasFloats[index] |= other.hasFloats[index];
        }
        ofRows += other.ofRows;
        rows += other.rows;
    }
}
