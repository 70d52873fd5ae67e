package dev.stoker.protocol;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds one secret in a byte string, with each character in any of its {@link Escapes}. Also finds a fragment of the
 * secret where an ellipsis replaces its start, its end or both.
 */
final class SecretMatcher {
    /** The number of bytes before an index that a match at that index depends on. */
    static final int LOOKBEHIND = 6;

    /** A shorter fragment next to an ellipsis is more likely ordinary text. */
    private static final int MIN_FRAGMENT_LENGTH = 4;

    private static final List<String> ELLIPSES = List.of("...", Escapes.toByteString("\u2026"), "\\u2026");

    /** The encodings of each character of the secret. */
    private final List<List<String>> characters;

    /** The pairs of bytes that the secret can start with. This rejects almost every index without allocating. */
    private final BitSet firstBytePairs = new BitSet();

    SecretMatcher(String secret) {
        Map<Integer, List<String>> cache = new HashMap<>();
        characters = secret.codePoints()
                .mapToObj(codePoint -> cache.computeIfAbsent(codePoint, Escapes::listEncodings))
                .toList();
        for (String first : characters.get(0)) {
            if (first.length() > 1) {
                firstBytePairs.set(getBytePair(first, 0));
            } else if (characters.size() > 1) {
                characters.get(1).forEach(second -> firstBytePairs.set(getBytePair(first + second, 0)));
            } else {
                firstBytePairs.set(first.charAt(0) << 8, (first.charAt(0) + 1) << 8);
            }
        }
    }

    /**
     * Sets the bits of {@code matches} for the bytes of each match that starts at {@code start} or later.
     *
     * @return the first index at which further bytes could complete or extend a match, or the length of {@code bytes}
     */
    int findMatches(String bytes, int start, BitSet matches) {
        int firstIncomplete = bytes.length();
        for (int index = bytes.length() - 1; index >= start; index--) {
            if (followsEllipsis(bytes, index)) {
                for (int character = 1; character <= characters.size() - MIN_FRAGMENT_LENGTH; character++) {
                    firstIncomplete = matchFrom(bytes, index, character, matches) ? index : firstIncomplete;
                }
            }
            if (index == bytes.length() - 1 || firstBytePairs.get(getBytePair(bytes, index))) {
                firstIncomplete = matchFrom(bytes, index, 0, matches) ? index : firstIncomplete;
            }
        }
        return firstIncomplete;
    }

    /** Matches the secret from {@code firstCharacter} on, and returns whether {@code bytes} ended before the match did. */
    private boolean matchFrom(String bytes, int start, int firstCharacter, BitSet matches) {
        boolean incomplete = false;
        // An escape can also be read as literal characters, so the characters so far can have several lengths.
        BitSet lengths = new BitSet();
        lengths.set(0);
        for (int character = firstCharacter; character < characters.size() && !lengths.isEmpty(); character++) {
            BitSet nextLengths = new BitSet();
            boolean longEnough = character - firstCharacter >= MIN_FRAGMENT_LENGTH;
            for (int length = lengths.nextSetBit(0); length >= 0; length = lengths.nextSetBit(length + 1)) {
                for (String encoding : characters.get(character)) {
                    int commonLength = countCommonBytes(bytes, start + length, encoding);
                    int end = start + length + commonLength;
                    if (commonLength == encoding.length()) {
                        nextLengths.set(length + commonLength);
                    } else {
                        incomplete |= end == bytes.length();
                    }
                    if (longEnough) {
                        // The cut may fall inside an escape.
                        incomplete |= matchEllipsis(bytes, start, start + length, matches);
                        incomplete |= commonLength < encoding.length() && matchEllipsis(bytes, start, end, matches);
                    }
                }
            }
            lengths = nextLengths;
        }
        if (!lengths.isEmpty()) {
            matches.set(start, start + lengths.length() - 1);
        }
        return incomplete;
    }

    /** Records a fragment if an ellipsis is at {@code end}, and returns whether {@code bytes} ends inside one. */
    private static boolean matchEllipsis(String bytes, int start, int end, BitSet matches) {
        boolean incomplete = false;
        for (String ellipsis : ELLIPSES) {
            int commonLength = countCommonBytes(bytes, end, ellipsis);
            if (commonLength == ellipsis.length()) {
                matches.set(start, end);
            } else {
                incomplete |= end + commonLength == bytes.length();
            }
        }
        return incomplete;
    }

    private static boolean followsEllipsis(String bytes, int index) {
        char previous = index == 0 ? 0 : bytes.charAt(index - 1);
        for (int position = 0; position < ELLIPSES.size(); position++) {
            String ellipsis = ELLIPSES.get(position);
            if (previous == ellipsis.charAt(ellipsis.length() - 1)
                    && bytes.startsWith(ellipsis, index - ellipsis.length())) {
                return true;
            }
        }
        return false;
    }

    private static int countCommonBytes(String bytes, int start, String expected) {
        int count = 0;
        while (count < expected.length()
                && start + count < bytes.length()
                && bytes.charAt(start + count) == expected.charAt(count)) {
            count++;
        }
        return count;
    }

    private static int getBytePair(String bytes, int index) {
        return bytes.charAt(index) << 8 | bytes.charAt(index + 1);
    }
}
