package dev.stoker.project;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A PyPI requirement, as in {@code pandas[excel]>=2,<3; os_name == "posix"}. A part that is not there is empty.
 *
 * @param extras with their brackets
 */
public record Requirement(String name, String extras, String versions, String markers) {
    private static final String VERSION = "(?:===?|[~!<>]=|[<>]) *+[\\w.*+!-]++ *+";
    private static final Pattern FORM = Pattern.compile("([A-Za-z0-9][\\w.-]*+) *+(\\[[\\w., -]*+])? *+\\(?((?:"
            + VERSION + "(?:, *+" + VERSION + ")*+)?)\\)? *+(?:; *+([\\w .'\"<>=!~()*,-]++))?");

    /** Null for other text, such as a requirement with an address or a path, which a lock could not hold. */
    public static @Nullable Requirement read(String text) {
        Matcher parts = FORM.matcher(text.strip());
        return parts.matches()
                ? new Requirement(
                        parts.group(1),
                        Objects.requireNonNullElse(parts.group(2), ""),
                        parts.group(3).replace(" ", ""),
                        Objects.requireNonNullElse(parts.group(4), ""))
                : null;
    }

    /** That of an entry of the manifest. */
    public static Requirement of(Dependency dependency) {
        return Objects.requireNonNull(read(dependency.source()), dependency.source());
    }

    /** The one spelling of its name that indexes and locks use. */
    public String key() {
        return name.toLowerCase(Locale.ROOT).replaceAll("[-_.]+", "-");
    }

    /** Whether it allows one version alone. */
    public boolean isExact() {
        return versions.startsWith("==") && !versions.contains(",") && !versions.contains("*");
    }

    public Requirement withVersions(String others) {
        return new Requirement(name, extras, others, markers);
    }

    @Override
    public String toString() {
        return name + extras + versions + (markers.isEmpty() ? "" : "; " + markers);
    }
}
