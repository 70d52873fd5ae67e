package dev.stoker.template;

import dev.stoker.store.Sha256;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A generated file ends in a checksum of the rest, so any clone can tell whether it has been edited. Line ends and a
 * byte-order mark, which git and editors change unasked, do not count.
 *
 * @param written the checksum that the file states, or null if Stoker did not write it
 * @param actual the checksum of what it holds
 */
record Seal(@Nullable String written, String actual) {
    private static final String LABEL = "stoker-checksum-1: ";

    static String append(Kind kind, String text) {
        return text.stripTrailing() + "\n" + kind.comment(LABEL + checksum(text)) + "\n";
    }

    static Seal of(Path file) throws IOException {
        String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        Matcher line = Pattern.compile("(?m)^(?:#|<!--) " + LABEL + "(\\p{XDigit}+)(?: -->)?$")
                .matcher(text);
        return line.find() ? new Seal(line.group(1), checksum(line.replaceFirst(""))) : new Seal(null, checksum(text));
    }

    static String checksum(String text) {
        return Sha256.of(text.replace("\uFEFF", "").replace("\r\n", "\n").strip())
                .substring(0, 16);
    }

    boolean isIntact() {
        return actual.equals(written);
    }
}
