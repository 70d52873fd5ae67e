package dev.stoker.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Masks secret values in text and in streams, also where they are escaped, in Base64 or truncated with an ellipsis. */
public final class Secrets {
    public static final String MASK = "***";

    /** A line of a longer secret, such as a key file, is masked by itself from this length on. */
    private static final int MIN_LINE_LENGTH = 16;

    /** The Base64 of a shorter secret would also match unrelated text. */
    private static final int MIN_BASE64_BYTES = 8;

    private final List<SecretMatcher> matchers = new ArrayList<>();

    public Secrets(Collection<String> values) {
        Set<String> texts = new LinkedHashSet<>();
        for (String value : values) {
            String secret = value.strip();
            if (!secret.isEmpty()) {
                texts.add(secret);
                texts.addAll(encodeBase64(secret));
                secret.lines()
                        .map(String::strip)
                        .filter(line -> line.length() >= MIN_LINE_LENGTH)
                        .forEach(texts::add);
            }
        }
        for (String text : texts) {
            matchers.add(new SecretMatcher(text));
        }
    }

    /**
     * Returns the Base64 characters that {@code secret} alone determines, for each of the three offsets that it can have
     * in a longer value, such as the {@code user:password} of an HTTP header.
     */
    private static List<String> encodeBase64(String secret) {
        int byteCount = secret.getBytes(UTF_8).length;
        List<String> encodings = new ArrayList<>();
        for (int offset = 0; offset < 3 && byteCount >= MIN_BASE64_BYTES; offset++) {
            String encoded = Base64.getEncoder().encodeToString((" ".repeat(offset) + secret).getBytes(UTF_8));
            encodings.add(encoded.substring((8 * offset + 5) / 6, 8 * (offset + byteCount) / 6));
        }
        return encodings;
    }

    public String mask(String text) {
        if (matchers.isEmpty()) {
            return text;
        }
        String bytes = Escapes.toByteString(text);
        BitSet matches = new BitSet();
        findMatches(bytes, 0, matches);
        return matches.isEmpty() ? text : new String(replaceMatches(bytes, 0, bytes.length(), matches), UTF_8);
    }

    public boolean occurIn(String text) {
        return !mask(text).equals(text);
    }

    public Diagnostic mask(Diagnostic error) {
        String hint = error.hint();
        return new Diagnostic(
                error.code(),
                mask(error.message()),
                error.location(),
                error.notes().stream().map(this::mask).toList(),
                hint == null ? null : mask(hint));
    }

    public StokerException mask(StokerException failure) {
        return new StokerException(
                failure.diagnostics().stream().map(this::mask).toList());
    }

    /** A stream that holds back only what may be the start of a secret, until more comes or it is closed. */
    public OutputStream mask(OutputStream out) {
        return matchers.isEmpty() ? out : new MaskingStream(out);
    }

    /** Returns the index up to which no further byte can change the masked text. */
    private int findMatches(String bytes, int start, BitSet matches) {
        int end = bytes.length();
        for (SecretMatcher matcher : matchers) {
            end = Math.min(end, matcher.findMatches(bytes, start, matches));
        }
        return end == 0 ? 0 : matches.previousClearBit(end - 1) + 1;
    }

    /** Overlapping secrets become one mask, so that no part of either shows. */
    private static byte[] replaceMatches(String bytes, int start, int end, BitSet matches) {
        StringBuilder masked = new StringBuilder(end - start);
        int copied = start;
        for (int index = matches.nextSetBit(start); index >= 0 && index < end; index = matches.nextSetBit(copied)) {
            masked.append(bytes, copied, index).append(MASK);
            copied = matches.nextClearBit(index);
        }
        return masked.append(bytes, copied, end).toString().getBytes(ISO_8859_1);
    }

    private final class MaskingStream extends OutputStream {
        private final OutputStream out;
        /** The last {@link #writtenCount} bytes that were passed on, then those that are held back. */
        private String buffer = "";

        private int writtenCount;

        MaskingStream(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            buffer += new String(bytes, offset, length, ISO_8859_1);
            drainBuffer(false);
        }

        @Override
        public void flush() throws IOException {
            out.flush();
        }

        @Override
        public void close() throws IOException {
            try (out) {
                drainBuffer(true);
            }
        }

        private void drainBuffer(boolean endOfStream) throws IOException {
            BitSet matches = new BitSet();
            int stableEnd = findMatches(buffer, writtenCount, matches);
            int end = endOfStream ? buffer.length() : stableEnd;
            out.write(replaceMatches(buffer, writtenCount, end, matches));
            writtenCount = Math.min(end, SecretMatcher.LOOKBEHIND);
            buffer = buffer.substring(end - writtenCount);
        }
    }
}
