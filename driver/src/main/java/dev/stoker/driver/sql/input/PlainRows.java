package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** The rows of the CSV file at an index, in RFC 4180's spelling, each led by the values of its partition folders. */
record PlainRows(List<DataFile> files, List<String> partitions, CsvExaminer examiner, SerializableConfiguration hadoop)
        implements FlatMapFunction<Integer, String> {

    @Override
    public Iterator<String> call(Integer index) throws IOException {
        DataFile file = files.get(index);
        InputStream content = Survey.open(file, hadoop.value(), new CompressionCodecFactory(hadoop.value()));
        // A query with a LIMIT stops before the end of the file.
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> IOUtils.closeStream(content));
        InputFileBlockHolder.set(file.uri().toString(), 0, file.size());
        CsvScanner scanner = examiner.openScanner(content, file);
        examiner.passHeader(scanner);
        StringBuilder lead = new StringBuilder();
        for (String partition : partitions) {
            String value = file.partitions().get(partition);
            lead.append(value == null ? "" : quoted(value)).append(',');
        }
        return Stream.generate(() -> next(scanner, content))
                .takeWhile(Objects::nonNull)
                .map(row -> lead + row)
                .iterator();
    }

    private @Nullable String next(CsvScanner scanner, InputStream content) {
        try {
            while (scanner.next()) {
                if (examiner.isRow(scanner)) {
                    StringJoiner row = new StringJoiner(",");
                    for (int cell = 0; cell < scanner.width(); cell++) {
                        // Spark would pass over an empty line.
                        boolean absent = scanner.start(cell) == scanner.end(cell)
                                && scanner.width() > 1
                                && !(examiner.own() && scanner.isQuoted(cell));
                        row.add(absent ? "" : quoted(scanner.cellText(cell)));
                    }
                    return row.toString();
                }
            }
            content.close();
            return null;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String quoted(String value) {
        return '"' + value.replace("\"", "\"\"") + '"';
    }
}
