package dev.stoker.python;

import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A pipeline's name and its project's version, as near as Python's packaging rules let them be written. */
public record WheelName(String name, String version) {
    private static final Pattern SEPARATORS = Pattern.compile("[^A-Za-z0-9]+");
    /** PEP 440's spellings, and Maven's {@code SNAPSHOT}. The last group is whatever they do not cover. */
    private static final Pattern VERSION = Pattern.compile("v?(\\d+(?:\\.\\d+)*)?"
            + "(?:[-_.]?(alpha|a|beta|b|preview|pre|c|rc)(?:[-_.]?(\\d+))?(?![a-z&&[^dp]]))?"
            + "(?:[-_.]?(post)(?:[-_.]?(\\d+))?|-(\\d+)(?![a-z0-9]))?"
            + "(?:[-_.]?(dev|snapshot)(?:[-_.]?(\\d+))?(?![a-z]))?(.*)");

    private static final Map<String, String> STAGES = Map.of("alpha", "a", "a", "a", "beta", "b", "b", "b");

    public static WheelName of(String pipeline, String version) {
        return new WheelName(name(pipeline), version(version));
    }

    /** The start of the names of the wheel and of its folders. */
    public String stem() {
        return name + "-" + version;
    }

    public String fileName() {
        return stem() + "-py3-none-any.whl";
    }

    /** The spelling by which pip tells packages apart. */
    public String key() {
        return keyOf(name);
    }

    public static String keyOf(String pipeline) {
        return name(pipeline).toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static String name(String pipeline) {
        String name = words(pipeline, "_");
        return name.isEmpty() ? "pipeline" : name;
    }

    private static String version(String typed) {
        Matcher parts = VERSION.matcher(typed.toLowerCase(Locale.ROOT));
        if (!parts.matches() || parts.group(1) == null) {
            String local = words(typed.toLowerCase(Locale.ROOT), ".");
            return local.isEmpty() ? "0" : "0+" + local;
        }
        StringBuilder version = new StringBuilder();
        for (String part : parts.group(1).split("\\.", -1)) {
            version.append(version.isEmpty() ? "" : ".").append(number(part));
        }
        if (parts.group(2) != null) {
            version.append(STAGES.getOrDefault(parts.group(2), "rc")).append(number(parts.group(3)));
        }
        if (parts.group(4) != null || parts.group(6) != null) {
            version.append(".post").append(number(parts.group(parts.group(4) != null ? 5 : 6)));
        }
        if (parts.group(7) != null) {
            version.append(".dev").append(number(parts.group(8)));
        }
        String local = words(parts.group(9), ".");
        return local.isEmpty() ? version.toString() : version + "+" + local;
    }

    private static String number(@Nullable String digits) {
        String number = Objects.requireNonNullElse(digits, "0");
        while (number.length() > 1 && number.startsWith("0")) {
            number = number.substring(1);
        }
        return number;
    }

    /** The runs of letters and digits, joined. A letter outside ASCII is spelled by its code. */
    private static String words(String text, String separator) {
        StringBuilder ascii = new StringBuilder();
        for (int index = 0; index < text.length(); index++) {
            char letter = text.charAt(index);
            ascii.append(letter < 128 ? String.valueOf(letter) : "u" + Integer.toHexString(letter));
        }
        return SEPARATORS.matcher(ascii).replaceAll(" ").strip().replace(" ", separator);
    }
}
