package dev.stoker.driver.compare;

/**
 * The tolerance, and an order in which close rows are near each other. A float is kept as the bits of its magnitude,
 * which rise with it; those of a FLOAT fill the low half and have the sign bit set.
 */
final class Floats {
    private static final double OF_DOUBLES = 1e-12;

    /** Two steps between neighbouring FLOATs, since drift in a double can tip its rounding. */
    private static final double OF_SINGLES = 2.5e-7;

    /** Without so many low bits, close values differ by at most one. */
    private static final int DOUBLE_NOISE = 14;

    private static final int SINGLE_NOISE = 3;
    private static final int WEIGHT_BITS = 8;

    private Floats() {}

    static long of(double value, boolean single) {
        double magnitude = Math.abs(value);
        return single ? Long.MIN_VALUE | Float.floatToIntBits((float) magnitude) : Double.doubleToLongBits(magnitude);
    }

    static boolean areClose(long[] some, long[] others) {
        for (int index = 0; index < some.length; index++) {
            double one = magnitude(some[index]);
            double other = magnitude(others[index]);
            if (Math.abs(one - other) / Math.max(one, other) > (some[index] < 0 ? OF_SINGLES : OF_DOUBLES)) {
                return false;
            }
        }
        return true;
    }

    /** A weighted sum of all the floats, so that rows spread out even where most of their floats are constant. */
    static long position(long[] floats) {
        int countBits = Integer.SIZE - Integer.numberOfLeadingZeros(floats.length);
        int dropped = Math.max(DOUBLE_NOISE, WEIGHT_BITS + countBits + 1);
        long position = 0;
        for (int index = 0; index < floats.length; index++) {
            long bits = floats[index];
            position += weight(index) * (bits < 0 ? (int) bits >> SINGLE_NOISE : bits >> dropped);
        }
        return position;
    }

    /** How far apart the positions of close rows can be. */
    static long reach(int count) {
        long reach = 0;
        for (int index = 0; index < count; index++) {
            reach += weight(index);
        }
        return reach;
    }

    private static long weight(int index) {
        return 1L + ((index * 0x9E3779B9) >>> (Integer.SIZE - WEIGHT_BITS));
    }

    private static double magnitude(long bits) {
        return bits < 0 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }
}
