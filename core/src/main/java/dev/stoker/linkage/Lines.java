package dev.stoker.linkage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** Sorted lines of a key, a tab and a value. They are searched as they are stored, so a large table opens at once. */
final class Lines {
    static final Lines EMPTY = new Lines(ByteBuffer.allocate(0));
    /** Below this, reading a file is quicker than mapping it. */
    private static final int MOST_READ = 1 << 20;

    private final ByteBuffer bytes;

    private Lines(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    static Lines read(Path file) throws IOException {
        if (Files.size(file) <= MOST_READ) {
            return new Lines(ByteBuffer.wrap(Files.readAllBytes(file)));
        }
        try (FileChannel channel = FileChannel.open(file)) {
            return new Lines(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size()));
        }
    }

    void write(Path file) throws IOException {
        Stored.write(file, copy(0, size()));
    }

    int size() {
        return bytes.limit();
    }

    List<String> get(String key) {
        byte[] prefix = (key + '\t').getBytes(UTF_8);
        return between(firstNotBelow(prefix), firstNotBelow((key + '\n').getBytes(UTF_8)), prefix.length);
    }

    List<String> all() {
        return between(0, size(), 0);
    }

    /** These lines less those of {@code key}. */
    Lines without(String key) {
        int start = firstNotBelow((key + '\t').getBytes(UTF_8));
        int end = firstNotBelow((key + '\n').getBytes(UTF_8));
        ByteBuffer rest = ByteBuffer.allocate(size() - (end - start));
        return new Lines(rest.put(bytes.slice(0, start)).put(bytes.slice(end, size() - end)));
    }

    Lines with(Collection<String> lines) {
        List<byte[]> added = new ArrayList<>();
        int size = size();
        for (String line : lines) {
            byte[] encoded = line.replace('\n', ' ').getBytes(UTF_8);
            added.add(encoded);
            size += encoded.length + 1;
        }
        added.sort(Arrays::compareUnsigned);
        ByteBuffer merged = ByteBuffer.allocate(size);
        int copied = 0;
        for (byte[] line : added) {
            int place = firstNotBelow(line);
            if (place > copied) {
                merged.put(bytes.slice(copied, place - copied));
                copied = place;
            }
            merged.put(line).put((byte) '\n');
        }
        return new Lines(merged.put(bytes.slice(copied, size() - copied)));
    }

    private List<String> between(int first, int limit, int skipped) {
        List<String> lines = new ArrayList<>();
        for (int start = first; start < limit; ) {
            int end = start;
            while (bytes.get(end) != '\n') {
                end++;
            }
            lines.add(new String(copy(start + skipped, end), UTF_8));
            start = end + 1;
        }
        return lines;
    }

    private byte[] copy(int start, int end) {
        byte[] copy = new byte[end - start];
        bytes.get(start, copy);
        return copy;
    }

    private int firstNotBelow(byte[] wanted) {
        int low = 0;
        int high = size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            int start = middle;
            while (start > low && bytes.get(start - 1) != '\n') {
                start--;
            }
            if (isBelow(start, wanted)) {
                while (bytes.get(middle) != '\n') {
                    middle++;
                }
                low = middle + 1;
            } else {
                high = start;
            }
        }
        return low;
    }

    private boolean isBelow(int start, byte[] wanted) {
        for (int index = 0; index < wanted.length; index++) {
            byte own = bytes.get(start + index);
            if (own == '\n' || own != wanted[index]) {
                return own == '\n' || (own & 0xFF) < (wanted[index] & 0xFF);
            }
        }
        return false;
    }
}
