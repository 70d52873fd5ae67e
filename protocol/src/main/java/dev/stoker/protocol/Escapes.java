package dev.stoker.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The encodings of one character in URLs, JSON, XML, string literals and properties files. Encoders disagree about which
 * characters need escaping, so a secret is matched character by character.
 */
final class Escapes {
    /** An escape's backslash doubles each time that its text is quoted again, as JSON inside an event log is. */
    private static final List<String> BACKSLASHES = List.of("\\", "\\\\", "\\\\\\\\");

    private static final Map<Integer, String> CONTROL_LETTERS =
            Map.of((int) '\n', "n", (int) '\r', "r", (int) '\t', "t", (int) '\b', "b", (int) '\f', "f");

    private static final Map<Integer, List<String>> NAMED_ESCAPES = Map.of(
            (int) ' ', List.of("+", "%2B"),
            (int) '"', List.of("&quot;", "\"\"", "\\\\\\\"", "\\\\\\\\\\\\\\\""),
            (int) '\'', List.of("&apos;", "&#039;", "''", "'\\''", "'\"'\"'"),
            (int) '/', List.of("\\\\\\/"),
            (int) '\\', List.of("\\\\\\\\", "\\\\\\\\\\\\\\\\"),
            (int) '&', List.of("&amp;"),
            (int) '<', List.of("&lt;"),
            (int) '>', List.of("&gt;"));

    private Escapes() {}

    /** Returns the encodings of {@code codePoint} as byte strings, the unescaped one first. */
    static List<String> listEncodings(int codePoint) {
        String character = Character.toString(codePoint);
        Set<String> encodings = new LinkedHashSet<>(List.of(toByteString(character)));
        if (codePoint < 0x80 && Character.isLetterOrDigit(codePoint)) {
            return List.copyOf(encodings);
        }
        byte[] utf8 = character.getBytes(UTF_8);
        List<byte[]> byteSequences = codePoint <= 0xFF ? List.of(utf8, character.getBytes(ISO_8859_1)) : List.of(utf8);
        for (HexFormat hex : List.of(HexFormat.of(), HexFormat.of().withUpperCase())) {
            for (byte[] bytes : byteSequences) {
                encodings.add(hex.withPrefix("%").formatHex(bytes));
                encodings.add(hex.withPrefix("%25").formatHex(bytes));
                BACKSLASHES.forEach(backslash ->
                        encodings.add(hex.withPrefix(backslash + "x").formatHex(bytes)));
            }
            for (String backslash : BACKSLASHES) {
                StringBuilder utf16 = new StringBuilder();
                character.chars().forEach(unit -> utf16.append(backslash + "u" + hex.toHexDigits((char) unit)));
                encodings.add(utf16.toString());
                encodings.add(backslash + "U" + hex.toHexDigits(codePoint));
            }
            encodings.add("&#x" + hex.toHexDigits(codePoint).replaceFirst("^0+", "") + ";");
        }
        encodings.add("&#" + codePoint + ";");
        if (codePoint < 0x80) {
            BACKSLASHES.forEach(
                    backslash -> encodings.add(backslash + CONTROL_LETTERS.getOrDefault(codePoint, character)));
            encodings.addAll(NAMED_ESCAPES.getOrDefault(codePoint, List.of()));
        } else {
            // A stream in another charset writes a single byte, or a replacement character.
            encodings.add(codePoint <= 0xFF ? character : "?");
            encodings.add("?");
        }
        return List.copyOf(encodings);
    }

    /** Returns the UTF-8 bytes of {@code text}, one per character. */
    static String toByteString(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }
}
