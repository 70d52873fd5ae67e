package dev.stoker.driver.compare;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Values in two parts: bytes that must be equal, and floats that must be close. The bytes say where each float stands,
 * and hold those that equal only themselves: zero, the infinities and NaN.
 */
final class Encoding implements Comparable<Encoding> {
    private static final int START = Platform.BYTE_ARRAY_OFFSET;

    private byte[] bytes = new byte[32];
    private int size;
    private long[] floats = new long[4];
    private int floatCount;

    void clear() {
        size = 0;
        floatCount = 0;
    }

    void putByte(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    void putLong(long value) {
        reserve(Long.BYTES);
        Platform.putLong(bytes, (long) START + size, value);
        size += Long.BYTES;
    }

    void putBytes(byte[] value) {
        putText(UTF8String.fromBytes(value));
    }

    void putText(UTF8String value) {
        reserve(Integer.BYTES + value.numBytes());
        Platform.putInt(bytes, (long) START + size, value.numBytes());
        value.writeToMemory(bytes, (long) START + size + Integer.BYTES);
        size += Integer.BYTES + value.numBytes();
    }

    void putFloat(double value, boolean single) {
        if (value == 0 || !Double.isFinite(value)) {
            putByte(value == 0 ? 0 : Double.isNaN(value) ? 1 : value > 0 ? 2 : 3);
        } else {
            putByte((single ? 4 : 6) + (value < 0 ? 1 : 0));
            addFloat(Floats.of(value, single));
        }
    }

    void putAll(Encoding other) {
        reserve(other.size);
        System.arraycopy(other.bytes, 0, bytes, size, other.size);
        size += other.size;
        for (int index = 0; index < other.floatCount; index++) {
            addFloat(other.floats[index]);
        }
    }

    byte[] exact() {
        return Arrays.copyOf(bytes, size);
    }

    long[] floats() {
        return Arrays.copyOf(floats, floatCount);
    }

    boolean hasFloats() {
        return floatCount > 0;
    }

    /** Of both parts, bit for bit. */
    long hash(long seed) {
        long hash = XXH64.hashUnsafeBytes(bytes, START, size, seed);
        for (int index = 0; index < floatCount; index++) {
            hash = XXH64.hashLong(floats[index], hash);
        }
        return hash;
    }

    @Override
    public int compareTo(Encoding other) {
        int order = Arrays.compare(bytes, 0, size, other.bytes, 0, other.size);
        return order != 0 ? order : Arrays.compare(floats, 0, floatCount, other.floats, 0, other.floatCount);
    }

    private void addFloat(long value) {
        if (floatCount == floats.length) {
            floats = Arrays.copyOf(floats, 2 * floatCount);
        }
        floats[floatCount++] = value;
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), 2 * bytes.length));
        }
    }
}
