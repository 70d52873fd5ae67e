package dev.stoker.maven;

import dev.stoker.project.Dependency;
import dev.stoker.protocol.Diagnostic;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.maven.model.Exclusion;
import org.apache.maven.model.Model;
import org.apache.maven.model.io.xpp3.MavenXpp3Writer;
import org.jspecify.annotations.Nullable;

/**
 * The POM of a hub's package. Any Maven client can use it. Its properties add what a POM has no place for: placeholders
 * that are still open, PyPI requirements, and the hash of the jar.
 */
public final class PackagePom {
    /** Of the POM's properties and the jar's layout together. */
    public static final int FORMAT = 1;

    /** Stands between a PyPI requirement and the id of its index. */
    public static final String FROM = " from ";

    private static final String PREFIX = "stoker.package.";

    private PackagePom() {}

    /**
     * The POM of a release.
     *
     * @param fill gives the versions of the publisher's runtime, which are for other clients
     * @param scala the binary version of its Scala code, if it has any
     * @param spark the version of Spark that its code calls, if it does
     */
    public static String text(
            Coordinates own,
            String sha256,
            List<Dependency> dependencies,
            UnaryOperator<String> fill,
            @Nullable String scala,
            @Nullable String spark)
            throws IOException {
        Model model = new Model();
        model.setModelVersion("4.0.0");
        model.setGroupId(own.group());
        model.setArtifactId(own.artifact());
        model.setVersion(own.version());
        model.addProperty(PREFIX + "format", Integer.toString(FORMAT));
        model.addProperty(PREFIX + "sha256", sha256);
        if (scala != null) {
            model.addProperty(PREFIX + "scala", scala);
        }
        int requirements = 0;
        int needs = 0;
        for (Dependency dependency : dependencies) {
            if (dependency.type() == Dependency.Type.PYPI) {
                String index = dependency.repository() == null ? "" : FROM + dependency.repository();
                model.addProperty(PREFIX + "pypi." + requirements++, dependency.source() + index);
                continue;
            }
            model.addDependency(entry(dependency, fill));
            if (!dependency.manual()) {
                model.addProperty(
                        PREFIX + "maven." + needs++,
                        (dependency.source() + " " + String.join(" ", dependency.exclude())).strip());
            }
        }
        if (spark != null) {
            model.addProperty(PREFIX + "spark", spark);
        }
        StringWriter text = new StringWriter();
        new MavenXpp3Writer().write(text, model);
        return text.toString();
    }

    private static org.apache.maven.model.Dependency entry(Dependency dependency, UnaryOperator<String> fill) {
        Coordinates coordinates = Coordinates.parse(fill.apply(dependency.source()));
        var entry = new org.apache.maven.model.Dependency();
        entry.setGroupId(coordinates.group());
        entry.setArtifactId(coordinates.artifact());
        entry.setVersion(coordinates.version());
        entry.setClassifier(coordinates.classifier().isEmpty() ? null : coordinates.classifier());
        entry.setScope(dependency.manual() ? "provided" : null);
        for (String pattern : dependency.exclude()) {
            String[] halves = fill.apply(pattern).split(":", -1);
            Exclusion exclusion = new Exclusion();
            exclusion.setGroupId(halves[0]);
            exclusion.setArtifactId(halves[1]);
            entry.addExclusion(exclusion);
        }
        return entry;
    }

    public static boolean isPackage(Pom pom) {
        return property(pom, "format") != null;
    }

    /** Refuses a package that a later Stoker made. */
    public static void checkFormat(Pom pom, Coordinates coordinates) {
        if (!isReadable(pom)) {
            throw Diagnostic.of(
                            MavenError.PACKAGE_TOO_NEW,
                            "package `" + coordinates + "` has format " + property(pom, "format")
                                    + ", and this Stoker reads up to " + FORMAT)
                    .hint("upgrade Stoker, or use an earlier version of the package")
                    .exception();
        }
    }

    /** False for a package in a later format, or with code for another Scala. */
    public static boolean suits(Pom pom, String scalaBinary) {
        return !isPackage(pom) || (isReadable(pom) && (scala(pom) == null || scalaBinary.equals(scala(pom))));
    }

    public static @Nullable String scala(Pom pom) {
        return property(pom, "scala");
    }

    static @Nullable String spark(Map<String, String> properties) {
        return properties.get(PREFIX + "spark");
    }

    public static @Nullable String sha256(Pom pom) {
        return property(pom, "sha256");
    }

    public static List<String> requirements(Pom pom) {
        return numbered(pom, "pypi.");
    }

    /** What any POM needs, on the runtime that {@code knowledge} is about. */
    static List<Need> needs(Pom pom, Knowledge knowledge) {
        if (!isReadable(pom)) {
            return pom.needs();
        }
        List<Need> needs = new ArrayList<>();
        for (String line : numbered(pom, "maven.")) {
            List<String> words = List.of(knowledge.fill(line).split(" +", -1));
            needs.add(new Need(
                    Coordinates.parse(words.get(0)),
                    words.stream().skip(1).filter(word -> word.contains(":")).toList()));
        }
        return needs;
    }

    private static boolean isReadable(Pom pom) {
        return Integer.toString(FORMAT).equals(property(pom, "format"));
    }

    private static List<String> numbered(Pom pom, String kind) {
        List<String> values = new ArrayList<>();
        for (String value = property(pom, kind + 0); value != null; value = property(pom, kind + values.size())) {
            values.add(value);
        }
        return values;
    }

    private static @Nullable String property(Pom pom, String name) {
        return pom.properties().get(PREFIX + name);
    }
}
