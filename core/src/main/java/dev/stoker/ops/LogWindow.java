package dev.stoker.ops;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;

/**
 * A part of a log, which costs the same however large the log is. It has whole lines, unless one is longer than it.
 *
 * @param start the offset of its first byte
 * @param end the offset behind its last byte
 * @param size that of the whole log
 */
public record LogWindow(String text, long start, long end, long size) {
    private static final int BYTES = 64 * 1024;
    private static final int LONGEST_CHARACTER = 4;

    /** The part that ends at this offset, or at the log's end. */
    public static LogWindow before(Path log, long offset) throws IOException {
        long size = size(log);
        long end = Math.min(offset, size);
        long start = Math.max(0, end - BYTES);
        byte[] bytes = read(log, start, end);
        int from = 0;
        if (start > 0) {
            while (from < bytes.length - 1 && bytes[from] != '\n') {
                from++;
            }
            from = from < bytes.length - 1
                    ? from + 1
                    : characterStart(bytes, Math.min(LONGEST_CHARACTER, bytes.length));
        }
        return window(bytes, from, wholeCharacters(bytes), start, size);
    }

    /** The part that starts at this offset. */
    public static LogWindow after(Path log, long offset) throws IOException {
        long size = size(log);
        long start = Math.min(offset, size);
        byte[] bytes = read(log, start, Math.min(size, start + BYTES));
        int to = bytes.length;
        while (start + bytes.length < size && to > 0 && bytes[to - 1] != '\n') {
            to--;
        }
        return window(bytes, 0, to == 0 || to == bytes.length ? wholeCharacters(bytes) : to, start, size);
    }

    private static LogWindow window(byte[] bytes, int from, int to, long offset, long size) {
        return new LogWindow(
                new String(bytes, from, to - from, StandardCharsets.UTF_8), offset + from, offset + to, size);
    }

    /** The length without a last character that has been cut, or not yet been written whole. */
    private static int wholeCharacters(byte[] bytes) {
        if (bytes.length == 0) {
            return 0;
        }
        int last = characterStart(bytes, bytes.length - 1);
        int announced = Integer.numberOfLeadingZeros(~(bytes[last] << 24));
        return announced > 1 && announced <= LONGEST_CHARACTER && last + announced > bytes.length ? last : bytes.length;
    }

    private static int characterStart(byte[] bytes, int index) {
        int start = index;
        while (start > 0
                && start < bytes.length
                && index - start < LONGEST_CHARACTER - 1
                && (bytes[start] & 0xC0) == 0x80) {
            start--;
        }
        return start;
    }

    /** A link in place of the log or of its folder could lead anywhere, so such a log counts as empty. */
    private static long size(Path log) throws IOException {
        boolean own = Files.isRegularFile(log, LinkOption.NOFOLLOW_LINKS)
                && !Files.isSymbolicLink(Objects.requireNonNull(log.getParent()));
        return own ? Files.size(log) : 0;
    }

    private static byte[] read(Path log, long start, long end) throws IOException {
        if (start == end) {
            return new byte[0];
        }
        try (InputStream in = Files.newInputStream(log, LinkOption.NOFOLLOW_LINKS)) {
            in.skipNBytes(start);
            return in.readNBytes((int) (end - start));
        }
    }
}
