package dev.stoker.maven;

import dev.stoker.protocol.Diagnostic;
import java.util.regex.Pattern;

/**
 * The name of a jar in a Maven repository.
 *
 * @param version may be a range, until it is resolved
 * @param classifier empty for the main jar
 */
public record Coordinates(String group, String artifact, String version, String classifier) {
    static final String SNAPSHOT = "SNAPSHOT";

    /** Compiled on first use, which a command with a full cache never reaches. */
    private static final class Patterns {
        static final Pattern TIMESTAMP = Pattern.compile("(?<=-)\\d{8}\\.\\d{6}-\\d+$");
    }

    /** Reads {@code group:artifact:version[:classifier]}. */
    public static Coordinates parse(String text) {
        String[] parts = text.split(":", -1);
        if (parts.length < 3 || parts.length > 4) {
            throw invalid(text).exception();
        }
        return new Coordinates(parts[0], parts[1], parts[2], parts.length == 4 ? parts[3] : "");
    }

    public Coordinates withVersion(String other) {
        return new Coordinates(group, artifact, other, classifier);
    }

    public Coordinates withoutClassifier() {
        return new Coordinates(group, artifact, version, "");
    }

    /** {@code group:artifact}. */
    public String module() {
        return group + ":" + artifact;
    }

    /** All but the version. A class path has one jar for each. */
    public String key() {
        return classifier.isEmpty() ? module() : module() + ":" + classifier;
    }

    public boolean isRange() {
        return version.startsWith("[") || version.startsWith("(");
    }

    /** The version, with {@code SNAPSHOT} in place of a snapshot's timestamp. */
    public String baseVersion() {
        return Patterns.TIMESTAMP.matcher(version).replaceFirst(SNAPSHOT);
    }

    boolean isSnapshot() {
        return baseVersion().endsWith(SNAPSHOT);
    }

    /** The jar's usual name. */
    public String fileName() {
        return fileName("jar");
    }

    private String fileName(String extension) {
        checkPart(artifact);
        checkPart(version);
        if (!classifier.isEmpty()) {
            checkPart(classifier);
        }
        return artifact + "-" + version + (classifier.isEmpty() ? "" : "-" + classifier) + "." + extension;
    }

    String path(String extension) {
        return versionFolder() + fileName(extension);
    }

    String versionFolder() {
        checkPart(version);
        return moduleFolder() + baseVersion() + "/";
    }

    String moduleFolder() {
        checkPart(group);
        checkPart(artifact);
        return group.replace('.', '/') + "/" + artifact + "/";
    }

    /** Coordinates come from strangers' POMs and become paths, so no part may lead out of its folder. */
    private void checkPart(String part) {
        boolean valid = !part.isEmpty() && part.length() <= 200 && part.charAt(0) != '.';
        for (int index = 0; valid && index < part.length(); index++) {
            char letter = part.charAt(index);
            valid = Character.isLetterOrDigit(letter) || "._-+~@".indexOf(letter) >= 0;
        }
        if (!valid) {
            throw invalid(toString()).exception();
        }
    }

    private static Diagnostic invalid(String text) {
        return Diagnostic.of(MavenError.INVALID_COORDINATES, "invalid coordinates `" + text + "`")
                .hint("write group:artifact:version[:classifier], in letters, digits and . _ - +");
    }

    @Override
    public String toString() {
        return module() + ":" + version + (classifier.isEmpty() ? "" : ":" + classifier);
    }
}
