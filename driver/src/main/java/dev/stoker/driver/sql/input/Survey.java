package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.ZipException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.util.LimitInputStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * One pass over text files before Spark reads them, to check their shape and find their types. Little data is examined
 * on the spot. More goes to executors, a large file in pieces cut at line breaks. If a cut may have fallen inside a
 * value, or a piece has an error whose line is then unknown, that file is examined again in one piece.
 */
final class Survey {
    private static final long MEBIBYTE = 1 << 20;
    private static final long ON_THE_SPOT = 8 * MEBIBYTE;
    private static final long LARGEST_PIECE = 128 * MEBIBYTE;
    /** Opening a file takes about as long as reading so many bytes. */
    private static final long LOCAL_OPENING = 8 << 10;

    private static final long REMOTE_OPENING = MEBIBYTE;

    /** Which part of a file a stream holds. */
    enum Part {
        WHOLE,
        FIRST,
        LATER
    }

    /** What a format looks for. {@code F} is its findings. */
    interface Examiner<F extends Serializable> extends Serializable {
        F blank();

        /**
         * Adds to the findings, or throws a {@link StokerException}.
         *
         * @return false if this is only a part of the file, and its lines cannot be judged on their own
         */
        boolean examine(DataFile file, InputStream content, Part part, F findings) throws IOException;

        void merge(F into, F from);

        /** Whether a line break is the byte 10, and that byte nothing else. */
        boolean canSplit();
    }

    /** Whole files, or the lines of one file that start after {@code start} and no later than {@code end}. */
    private record Piece(List<DataFile> files, long start, long end) implements Serializable {
        static Piece whole(List<DataFile> files) {
            return new Piece(List.copyOf(files), 0, Long.MAX_VALUE);
        }

        Part part() {
            return end == Long.MAX_VALUE ? Part.WHOLE : start == 0 ? Part.FIRST : Part.LATER;
        }
    }

    private record Result<F>(@Nullable F findings, List<Diagnostic> problems) implements Serializable {}

    private Survey() {}

    static <F extends Serializable> F of(Source source, Examiner<F> examiner) throws IOException {
        long weight = source.files().stream().mapToLong(Survey::weight).sum();
        if (weight <= ON_THE_SPOT) {
            return Objects.requireNonNull(examine(Piece.whole(source.files()), examiner, source.hadoop()));
        }
        JavaSparkContext context =
                JavaSparkContext.fromSparkContext(source.spark().sparkContext());
        long size = Math.min(LARGEST_PIECE, Math.max(ON_THE_SPOT / 2, weight / context.defaultParallelism() + 1));
        List<Piece> pieces = pieces(source, examiner.canSplit(), size);
        F all = examiner.blank();
        while (!pieces.isEmpty()) {
            List<Result<F>> results =
                    distribute(context, new Task<>(pieces, examiner, new SerializableConfiguration(source.hadoop())));
            Set<List<DataFile>> again = new LinkedHashSet<>();
            for (int index = 0; index < pieces.size(); index++) {
                if (pieces.get(index).part() == Part.WHOLE) {
                    StokerException.throwIfAny(results.get(index).problems());
                } else if (results.get(index).findings() == null) {
                    again.add(pieces.get(index).files());
                }
            }
            for (int index = 0; index < pieces.size(); index++) {
                if (!again.contains(pieces.get(index).files())) {
                    examiner.merge(
                            all, Objects.requireNonNull(results.get(index).findings()));
                }
            }
            pieces = again.stream().map(Piece::whole).toList();
        }
        return all;
    }

    /** A file's content, decompressed if its extension says so. */
    static InputStream open(DataFile file, Configuration hadoop, CompressionCodecFactory codecs) throws IOException {
        CompressionCodec codec = codecs.getCodec(file.path());
        InputStream content = Locations.fileSystem(file.path(), hadoop).open(file.path());
        return codec == null ? content : codec.createInputStream(content);
    }

    private static long weight(DataFile file) {
        return file.size() + (Locations.isLocal(file.path()) ? LOCAL_OPENING : REMOTE_OPENING);
    }

    private static List<Piece> pieces(Source source, boolean canSplit, long size) {
        CompressionCodecFactory codecs = new CompressionCodecFactory(source.hadoop());
        List<Piece> pieces = new ArrayList<>();
        List<DataFile> batch = new ArrayList<>();
        long filled = 0;
        for (DataFile file : source.files()) {
            if (canSplit && file.size() > size && codecs.getCodec(file.path()) == null) {
                for (long start = 0; start < file.size(); start += size) {
                    pieces.add(new Piece(List.of(file), start, start + size));
                }
                continue;
            }
            batch.add(file);
            filled += weight(file);
            if (filled >= size) {
                pieces.add(Piece.whole(batch));
                batch.clear();
                filled = 0;
            }
        }
        if (!batch.isEmpty()) {
            pieces.add(Piece.whole(batch));
        }
        return pieces;
    }

    private static <F extends Serializable> @Nullable F examine(Piece piece, Examiner<F> examiner, Configuration hadoop)
            throws IOException {
        CompressionCodecFactory codecs = new CompressionCodecFactory(hadoop);
        F findings = examiner.blank();
        for (DataFile file : piece.files()) {
            try (InputStream content =
                    piece.part() == Part.WHOLE ? open(file, hadoop, codecs) : lines(file, piece, hadoop)) {
                if (!examiner.examine(file, content, piece.part(), findings)) {
                    return null;
                }
            } catch (EOFException | ZipException damaged) {
                throw Diagnostic.of(DataError.MALFORMED_INPUT, "cannot decompress this file: " + damaged.getMessage())
                        .at(new Location(file.shown(), 0))
                        .hint("fetch it again, or give it the extension of what it holds")
                        .exception();
            }
        }
        return findings;
    }

    private static InputStream lines(DataFile file, Piece piece, Configuration hadoop) throws IOException {
        FSDataInputStream content = Locations.fileSystem(file.path(), hadoop).open(file.path());
        long start = piece.start() == 0 ? 0 : nextLine(content, piece.start(), file.size());
        long end = nextLine(content, piece.end(), file.size());
        content.seek(start);
        return new LimitInputStream(content, end - start);
    }

    private static long nextLine(FSDataInputStream content, long position, long size) throws IOException {
        if (position >= size) {
            return size;
        }
        content.seek(position);
        int next;
        do {
            next = content.read();
        } while (next >= 0 && next != '\n');
        return content.getPos();
    }

    /** Only numbers and bytes pass through Spark's serializer, which the user may have made one that knows no records. */
    @SuppressWarnings({"unchecked", "BanSerializableRead"})
    private static <F extends Serializable> List<Result<F>> distribute(JavaSparkContext context, Task<F> task)
            throws IOException {
        List<Integer> indexes = IntStream.range(0, task.pieces().size()).boxed().toList();
        List<Result<F>> results = new ArrayList<>();
        for (byte[] bytes :
                context.parallelize(indexes, indexes.size()).map(task).collect()) {
            try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
                results.add((Result<F>) in.readObject());
            } catch (ClassNotFoundException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
        return results;
    }

    private record Task<F extends Serializable>(
            List<Piece> pieces, Examiner<F> examiner, SerializableConfiguration hadoop)
            implements Function<Integer, byte[]> {
        @Override
        public byte[] call(Integer index) throws IOException {
            Result<F> result;
            try {
                result = new Result<>(examine(pieces.get(index), examiner, hadoop.value()), List.of());
            } catch (StokerException problem) {
                result = new Result<>(null, problem.diagnostics());
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(result);
            }
            return bytes.toByteArray();
        }
    }
}
