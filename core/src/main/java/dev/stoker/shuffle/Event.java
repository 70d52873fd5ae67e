package dev.stoker.shuffle;

import java.nio.charset.StandardCharsets;

/** One line of an event log. Task events, which are most of a log, are searched for a few numbers and never parsed. */
final class Event {
    final String kind;
    final byte[] bytes;

    Event(String kind, byte[] bytes) {
        this.kind = kind;
        this.bytes = bytes;
    }

    static byte[] key(String name) {
        return ('"' + name + '"').getBytes(StandardCharsets.UTF_8);
    }

    /** The place just after the first {@code key} between two places, or -1. A quote inside a string is escaped. */
    static int after(byte[] bytes, byte[] key, int from, int to) {
        for (int at = from, last = to - key.length; at <= last; at++) {
            if (bytes[at + 1] == key[1] && matches(bytes, key, at)) {
                return at + key.length;
            }
        }
        return -1;
    }

    private static boolean matches(byte[] bytes, byte[] key, int at) {
        for (int index = 0; index < key.length; index++) {
            if (bytes[at + index] != key[index]) {
                return false;
            }
        }
        return true;
    }

    int after(byte[] key, int from) {
        return after(bytes, key, from, bytes.length);
    }

    int afterLast(byte[] key) {
        for (int at = bytes.length - key.length; at >= 0; at--) {
            if (bytes[at + 1] == key[1] && matches(bytes, key, at)) {
                return at + key.length;
            }
        }
        return -1;
    }

    /** The value of the first {@code key} from a place on, or 0. */
    long number(byte[] key, int from) {
        int at = after(key, from);
        if (at < 0) {
            return 0;
        }
        while (at < bytes.length && (bytes[at] == ':' || bytes[at] == ' ')) {
            at++;
        }
        long number = 0;
        while (at < bytes.length && bytes[at] >= '0' && bytes[at] <= '9') {
            number = number * 10 + (bytes[at++] - '0');
        }
        return number;
    }
}
