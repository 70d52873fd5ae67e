package dev.stoker.build;

import dev.stoker.maven.Coordinates;
import dev.stoker.project.Dependency;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.resolve.Environment;
import dev.stoker.runtime.SparkRuntime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;

/** {@code MAVEN_COORDINATES} and {@code pom.xml}, where Prophecy's wheels list a pipeline's direct Maven dependencies. */
public final class MavenFiles {
    private static final String UNKNOWN_SPARK = "{{REPLACE_ME}}";
    private static final String PROPHECY_LIBS = "io.prophecy:prophecy-libs_";

    private final String spark;
    /** Empty for the runtime's. */
    private final String scala;

    private record Entry(Coordinates coordinates, List<String> exclusions) {}

    /** Takes {@code SPARK_VERSION} and {@code SCALA_VERSION} from the caller's environment, and refuses wrong ones. */
    public MavenFiles(Map<String, String> variables) {
        String typed = variables.getOrDefault("SPARK_VERSION", "").strip();
        spark = typed.isEmpty() ? UNKNOWN_SPARK : typed;
        scala = variables.getOrDefault("SCALA_VERSION", "").strip();
        List<Diagnostic> problems = new ArrayList<>();
        if (!typed.isEmpty() && !typed.matches("\\d+\\.\\d+\\.0")) {
            Matcher release = Pattern.compile("\\d+\\.\\d+").matcher(typed);
            problems.add(Diagnostic.of(
                            BuildError.INVALID_VERSION,
                            "SPARK_VERSION is `" + typed + "`, and must be three numbers that end in `.0`")
                    .hint("set SPARK_VERSION=" + (release.find() ? release.group() : "3.5") + ".0, or unset it to get "
                            + UNKNOWN_SPARK));
        }
        if (!List.of("", "2.12", "2.13").contains(scala)) {
            problems.add(Diagnostic.of(
                            BuildError.INVALID_VERSION, "SCALA_VERSION is `" + scala + "`, and must be 2.12 or 2.13")
                    .hint("set SCALA_VERSION=" + (scala.contains("2.12") ? "2.12" : "2.13")
                            + ", or unset it to get the runtime's"));
        }
        StokerException.throwIfAny(problems);
    }

    public void addTo(Wheel wheel, Project project, Pipeline pipeline, Environment environment) {
        addTo(wheel, project, pipeline, environment.runtime(), environment.dependencies());
    }

    /** {@code locked} has the versions that ranges give way to. */
    public void addTo(Wheel wheel, Project project, Pipeline pipeline, SparkRuntime runtime, List<Lock.Root> locked) {
        List<Entry> entries = entries(project, pipeline, runtime, locked);
        List<String> lines = new ArrayList<>();
        for (Entry entry : entries) {
            lines.add(entry.coordinates().toString());
        }
        wheel.addData("MAVEN_COORDINATES", new Content.Generated(String.join("\n", lines)));
        wheel.addData("pom.xml", new Content.Generated(pom(project, entries)));
    }

    /** The pipeline's, then the project's, then prophecy-libs. Of two for one artifact, the first counts. */
    private List<Entry> entries(Project project, Pipeline pipeline, SparkRuntime runtime, List<Lock.Root> locked) {
        Map<String, Dependency> byName = new LinkedHashMap<>();
        for (List<Dependency> scope : List.of(pipeline.dependencies(), project.dependenciesOf(pipeline))) {
            for (Dependency dependency : scope) {
                byName.putIfAbsent(dependency.name(), dependency);
            }
        }
        Map<String, Entry> first = new LinkedHashMap<>();
        Map<String, Entry> last = new LinkedHashMap<>();
        for (Dependency dependency : byName.values()) {
            if (dependency.type().hasCoordinates() && !dependency.manual()) {
                Coordinates coordinates = coordinates(dependency, runtime, locked);
                List<String> exclusions = new ArrayList<>();
                for (String exclusion : dependency.exclude()) {
                    exclusions.add(fill(exclusion, runtime));
                }
                (coordinates.module().startsWith(PROPHECY_LIBS) ? last : first)
                        .putIfAbsent(coordinates.key(), new Entry(coordinates, exclusions));
            }
        }
        first.putAll(last);
        return List.copyOf(first.values());
    }

    /** A range gives way to the locked version. */
    private Coordinates coordinates(Dependency dependency, SparkRuntime runtime, List<Lock.Root> locked) {
        Coordinates typed = Coordinates.parse(fill(dependency.source(), runtime));
        for (Lock.Root root : locked) {
            String library = root.library();
            if (typed.isRange() && root.name().equals(dependency.name()) && library != null) {
                return typed.withVersion(Coordinates.parse(library).version());
            }
        }
        return typed;
    }

    private String fill(String text, SparkRuntime runtime) {
        String versioned = text.replace("{spark}", spark).replace("{spark-line}.0", spark);
        return runtime.fill(scala.isEmpty() ? versioned : versioned.replace("{scala}", scala));
    }

    private static String pom(Project project, List<Entry> entries) {
        Xml xml = new Xml();
        xml.leaf("modelVersion", "4.0.0").leaf("groupId", "placeholder").leaf("artifactId", "placeholder");
        xml.leaf("version", "0.0.1").open("repositories");
        for (Map.Entry<String, Text> repository : project.repositories().entrySet()) {
            String withoutLogin = repository.getValue().value().replaceFirst("//[^/]*@", "//");
            xml.open("repository").leaf("id", repository.getKey()).leaf("url", withoutLogin);
            xml.close("repository");
        }
        xml.close("repositories").open("dependencies");
        for (Entry entry : entries) {
            Coordinates coordinates = entry.coordinates();
            xml.open("dependency").leaf("groupId", coordinates.group()).leaf("artifactId", coordinates.artifact());
            xml.leaf("version", coordinates.version());
            if (!coordinates.classifier().isEmpty()) {
                xml.leaf("classifier", coordinates.classifier());
            }
            if (!entry.exclusions().isEmpty()) {
                xml.open("exclusions");
                for (String exclusion : entry.exclusions()) {
                    String[] parts = exclusion.split(":", 2);
                    xml.open("exclusion").leaf("groupId", parts[0]).leaf("artifactId", parts[1]);
                    xml.close("exclusion");
                }
                xml.close("exclusions");
            }
            xml.close("dependency");
        }
        return xml.close("dependencies").close("project").text.toString();
    }

    /** An indented POM. The JDK's writer does not indent, and takes longer to load than a build with nothing to do. */
    private static final class Xml {
        final StringBuilder text = new StringBuilder(
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<project xmlns=\"http://maven.apache.org/POM/4.0.0\">\n");
        private int depth = 1;

        Xml open(String tag) {
            line("<" + tag + ">");
            depth++;
            return this;
        }

        Xml close(String tag) {
            depth--;
            return line("</" + tag + ">");
        }

        Xml leaf(String tag, String value) {
            return line("<" + tag + ">" + StringEscapeUtils.escapeXml10(value) + "</" + tag + ">");
        }

        private Xml line(String markup) {
            text.append("    ".repeat(depth)).append(markup).append('\n');
            return this;
        }
    }
}
