package dev.stoker.driver.compare;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;

/** The rows that only one side has, in each of several views: sets of columns that are compared by themselves. */
final class Unmatched implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int EXAMPLES = 3;
    private static final long ROWS_PER_PARTITION = 500_000;
    private static final int MOST_PARTITIONS = 2000;
    private static final StructType SORTED = new StructType()
            .add("view", DataTypes.IntegerType)
            .add("group", DataTypes.LongType)
            .add("exact", DataTypes.BinaryType)
            .add("position", DataTypes.LongType)
            .add("floats", DataTypes.BinaryType)
            .add("before", DataTypes.BooleanType)
            .add("hash", DataTypes.LongType);

    private final long[] onlyBefore;
    private final long[] onlyAfter;

    /** The lowest hashes among those of the first view, so that every comparison gives the same examples. */
    private final NavigableSet<Long> examplesBefore = new TreeSet<>();

    private final NavigableSet<Long> examplesAfter = new TreeSet<>();

    private Unmatched(int views) {
        onlyBefore = new long[views];
        onlyAfter = new long[views];
    }

    /** One shuffle brings together the rows whose exact values are equal; {@code rows} counts both sides. */
    static Unmatched of(Rows before, Rows after, int[][] views, long rows) {
        int partitions = (int) Math.min(MOST_PARTITIONS, 1 + rows * views.length / ROWS_PER_PARTITION);
        Dataset<Row> sorted = SparkSession.active()
                .createDataFrame(encoded(before, true, views).union(encoded(after, false, views)), SORTED)
                .repartition(partitions, functions.col("group"))
                .sortWithinPartitions("group", "view", "exact", "position", "floats");
        return Rows.of(sorted)
                .values()
                .mapPartitions(all -> List.of(match(all, views.length)).iterator())
                .fold(new Unmatched(views.length), Unmatched::add);
    }

    long count(int view, boolean before) {
        return (before ? onlyBefore : onlyAfter)[view];
    }

    boolean isEmpty(int view) {
        return onlyBefore[view] == 0 && onlyAfter[view] == 0;
    }

    Set<Long> examples(boolean before) {
        return before ? examplesBefore : examplesAfter;
    }

    static void encode(InternalRow row, Encoder[] encoders, int[] columns, Encoding to) {
        to.clear();
        for (int column : columns) {
            encoders[column].put(row, column, to);
        }
    }

    private static JavaRDD<Row> encoded(Rows table, boolean before, int[][] views) {
        StructType schema = table.schema();
        return table.values().mapPartitions(rows -> new Iterator<Row>() {
            private final Encoder[] encoders = Encoder.ofFields(schema);
            private final Encoding encoding = new Encoding();
            private InternalRow row = InternalRow.empty();
            private int view;

            @Override
            public boolean hasNext() {
                return view > 0 || rows.hasNext();
            }

            @Override
            public Row next() {
                if (view == 0) {
                    row = rows.next();
                }
                encode(row, encoders, views[view], encoding);
                Row record = record(view, encoding, before);
                view = (view + 1) % views.length;
                return record;
            }
        });
    }

    private static Row record(int view, Encoding encoding, boolean before) {
        byte[] exact = encoding.exact();
        long[] floats = encoding.floats();
        ByteBuffer bits = ByteBuffer.allocate(floats.length * Long.BYTES);
        bits.asLongBuffer().put(floats);
        long group = XXH64.hashUnsafeBytes(exact, Platform.BYTE_ARRAY_OFFSET, exact.length, view);
        return RowFactory.create(view, group, exact, Floats.position(floats), bits.array(), before, encoding.hash(0));
    }

    private static Unmatched match(Iterator<InternalRow> sorted, int views) {
        Unmatched found = new Unmatched(views);
        List<Matching> matchings = IntStream.range(0, views)
                .mapToObj(view -> new Matching(node -> found.note(view, node)))
                .toList();
        int view = 0;
        byte[] group = new byte[0];
        while (sorted.hasNext()) {
            InternalRow row = sorted.next();
            byte[] exact = row.getBinary(2);
            if (row.getInt(0) != view || !Arrays.equals(exact, group)) {
                matchings.get(view).finish();
                view = row.getInt(0);
                group = exact;
            }
            byte[] bits = row.getBinary(4);
            long[] floats = new long[bits.length / Long.BYTES];
            ByteBuffer.wrap(bits).asLongBuffer().get(floats);
            matchings.get(view).add(new Matching.Node(row.getBoolean(5), row.getLong(3), floats, row.getLong(6)));
        }
        matchings.get(view).finish();
        return found;
    }

    private void note(int view, Matching.Node node) {
        (node.isBefore ? onlyBefore : onlyAfter)[view] += node.free;
        if (view == 0) {
            keep(node.isBefore ? examplesBefore : examplesAfter, node.hash);
        }
    }

    private Unmatched add(Unmatched other) {
        Arrays.setAll(onlyBefore, view -> onlyBefore[view] + other.onlyBefore[view]);
        Arrays.setAll(onlyAfter, view -> onlyAfter[view] + other.onlyAfter[view]);
        other.examplesBefore.forEach(hash -> keep(examplesBefore, hash));
        other.examplesAfter.forEach(hash -> keep(examplesAfter, hash));
        return this;
    }

    private static void keep(NavigableSet<Long> examples, long hash) {
        if (examples.add(hash) && examples.size() > EXAMPLES) {
            examples.pollLast();
        }
    }
}
