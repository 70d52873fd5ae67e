package dev.stoker.testing;

import dev.stoker.launch.Jvm;
import dev.stoker.maven.Coordinates;
import dev.stoker.project.Lock;
import dev.stoker.resolve.Library;
import dev.stoker.template.Lineage;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.maven.model.Build;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.Model;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.model.Profile;
import org.apache.maven.model.io.xpp3.MavenXpp3Writer;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's POM, changed so that its plugins meet what a run would have: the classes that Stoker has compiled and
 * relocated, the runtime's jars and the repaired libraries. Maven compiles nothing and resolves only plugins.
 */
final class DerivedPom {
    private static final String APACHE = "org.apache.maven.plugins";
    private static final String ARGUMENTS = "argLine";

    private final TestFolder folder;
    private final Model model;
    private final Build build;

    /** The plugins that its parents in the project declare or manage, the nearest first. */
    private final List<Plugin> inherited = new ArrayList<>();

    DerivedPom(Path pom, TestFolder folder) throws IOException {
        this.folder = folder;
        List<Model> lineage = Lineage.of(folder.root(), pom);
        model = lineage.get(0);
        build = Objects.requireNonNullElseGet(model.getBuild(), Build::new);
        model.setBuild(build);
        lineage.stream().skip(1).forEach(parent -> inherited.addAll(pluginsOf(parent)));
    }

    /** Those that it declares or manages, in its profiles too. */
    private static List<Plugin> pluginsOf(Model pom) {
        List<Plugin> plugins = new ArrayList<>();
        Stream.concat(Stream.of(pom.getBuild()), pom.getProfiles().stream().map(Profile::getBuild))
                .filter(Objects::nonNull)
                .forEach(part -> {
                    plugins.addAll(part.getPlugins());
                    if (part.getPluginManagement() != null) {
                        plugins.addAll(part.getPluginManagement().getPlugins());
                    }
                });
        return plugins;
    }

    /** All that is said of a plugin, the nearest first. */
    private Stream<Plugin> declarations(String artifact) {
        return Stream.concat(pluginsOf(model).stream(), inherited.stream())
                .filter(plugin -> plugin.getArtifactId().equals(artifact));
    }

    private @Nullable Xpp3Dom setting(Plugin plugin, String name) {
        return declarations(plugin.getArtifactId())
                .map(each -> each.getConfiguration() instanceof Xpp3Dom settings ? settings.getChild(name) : null)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** {@code options} is a file of arguments for the tests' JVM. */
    void write(Path file, Jvm jvm, List<Framework> frameworks, Path options) throws IOException {
        build.setDirectory(folder.target().toString());
        build.setOutputDirectory(folder.classes().toString());
        build.setTestOutputDirectory(folder.testClasses().toString());
        leaveCompilingOut();
        replaceLibraries(jvm);

        String arguments = "\"@" + options + "\"";
        // JaCoCo and its kind add their agent to this property.
        model.getProperties().merge(ARGUMENTS, arguments, (own, ours) -> own + " " + ours);
        Plugin surefire = plugin(APACHE, "maven-surefire-plugin", "3.5.6");
        Xpp3Dom settings = configure(surefire, arguments);
        if (!frameworks.contains(Framework.JUNIT)) {
            set(settings, "skipTests", "true");
        } else if (setting(surefire, "includes") == null) {
            set(child(settings, "includes"), "include", "%regex[^(?!.*IT[.]class$).*[.]class$]");
        }
        if (frameworks.contains(Framework.SCALATEST)) {
            Plugin scalaTest = plugin("org.scalatest", "scalatest-maven-plugin", "2.2.0");
            if (declarations(scalaTest.getArtifactId())
                    .allMatch(each -> each.getExecutions().isEmpty())) {
                execution(scalaTest, "test").addGoal("test");
            }
            Xpp3Dom reporting = configure(scalaTest, arguments);
            set(reporting, "junitxml", ".");
            set(reporting, "filereports", "W " + Call.SCALATEST_OUTPUT);
            set(reporting, "stdout", "W");
        } else {
            leaveOut("scalatest-maven-plugin", goal -> true);
        }
        for (Plugin plugin : build.getPlugins()) {
            if (plugin.getArtifactId().equals("maven-failsafe-plugin")) {
                configure(plugin, arguments);
            }
        }
        try (OutputStream content = Files.newOutputStream(file)) {
            model.setModelEncoding("UTF-8");
            new MavenXpp3Writer().write(content, model);
        }
    }

    private void leaveCompilingOut() {
        unbind(plugin(APACHE, "maven-compiler-plugin", "3.14.1"), "default-compile", "default-testCompile");
        unbind(plugin(APACHE, "maven-resources-plugin", "3.3.1"), "default-resources", "default-testResources");
        for (String artifact : List.of("scala-maven-plugin", "maven-compiler-plugin")) {
            // Scala's add-source stays, since reports show the sources.
            leaveOut(artifact, List.of("compile", "testCompile")::contains);
        }
        MavenRun.PACKAGERS.forEach(artifact -> leaveOut(artifact, goal -> true));
    }

    private void leaveOut(String artifact, Predicate<String> goals) {
        for (Plugin plugin : pluginsOf(model)) {
            if (plugin.getArtifactId().equals(artifact)) {
                plugin.getExecutions().forEach(execution -> execution.getGoals().removeIf(goals));
            }
        }
        // A child cannot take a goal from its parent's execution, but it can give that execution no phase.
        for (Plugin plugin : inherited) {
            for (PluginExecution execution : plugin.getExecutions()) {
                if (plugin.getArtifactId().equals(artifact)
                        && execution.getGoals().stream().anyMatch(goals)) {
                    unbind(plugin(plugin.getGroupId(), artifact, plugin.getVersion()), execution.getId());
                }
            }
        }
    }

    private static void unbind(Plugin plugin, String... executions) {
        for (String id : executions) {
            execution(plugin, id).setPhase("none");
        }
    }

    private void replaceLibraries(Jvm jvm) {
        model.setDependencies(new ArrayList<>());
        for (String entries : jvm.firstOnClassPath()) {
            for (String entry : entries.split(File.pathSeparator)) {
                Path path = jvm.root().resolve(entry);
                File[] jars = path.endsWith("*")
                        ? path.resolveSibling("").toFile().listFiles((parent, name) -> name.endsWith(".jar"))
                        : new File[] {path.toFile()};
                for (File jar : Objects.requireNonNullElse(jars, new File[0])) {
                    if (jar.isFile()) {
                        addFile(jar.toString());
                    }
                }
            }
        }
        jvm.environment().sparkJars().forEach(this::addFile);
        addFile(jvm.driverJar().toString());
        for (Library library : jvm.environment().libraries()) {
            if (library.coordinates().startsWith(Lock.LOCAL)) {
                addFile(library.file().toString());
            } else {
                // Surefire chooses its provider by these names.
                add(Coordinates.parse(library.coordinates()), library.file().toString());
            }
        }
    }

    /** Its own name will not do: the runtime and a relocated library can be two versions of one artifact. */
    private void addFile(String jar) {
        add(
                new Coordinates(
                        "dev.stoker.classpath", "jar-" + model.getDependencies().size(), "1", ""),
                jar);
    }

    private void add(Coordinates coordinates, String jar) {
        Dependency dependency = new Dependency();
        dependency.setGroupId(coordinates.group());
        dependency.setArtifactId(coordinates.artifact());
        dependency.setVersion(coordinates.version());
        dependency.setClassifier(coordinates.classifier().isEmpty() ? null : coordinates.classifier());
        dependency.setScope("system");
        // Maven warns of each such path that is not a variable.
        String variable = "stoker.jar." + model.getDependencies().size();
        model.addProperty(variable, jar);
        dependency.setSystemPath("${" + variable + "}");
        model.addDependency(dependency);
    }

    /** Has a plugin that runs tests start their JVM as Stoker would. */
    private Xpp3Dom configure(Plugin plugin, String arguments) {
        Xpp3Dom settings = plugin.getConfiguration() instanceof Xpp3Dom own ? own : new Xpp3Dom("configuration");
        plugin.setConfiguration(settings);
        Xpp3Dom chosen = setting(plugin, ARGUMENTS);
        if (chosen != null) {
            set(settings, ARGUMENTS, Objects.requireNonNullElse(chosen.getValue(), "") + " " + arguments);
        }
        set(settings, "workingDirectory", folder.root().toString());
        set(settings, "reportsDirectory", folder.reports().toString());
        return settings;
    }

    private Plugin plugin(String group, String artifact, String version) {
        for (Plugin plugin : build.getPlugins()) {
            if (plugin.getGroupId().equals(group) && plugin.getArtifactId().equals(artifact)) {
                return plugin;
            }
        }
        Plugin plugin = new Plugin();
        plugin.setGroupId(group);
        plugin.setArtifactId(artifact);
        boolean known = declarations(artifact).anyMatch(other -> other.getVersion() != null);
        plugin.setVersion(known ? null : version);
        build.addPlugin(plugin);
        return plugin;
    }

    private static PluginExecution execution(Plugin plugin, String id) {
        for (PluginExecution execution : plugin.getExecutions()) {
            if (execution.getId().equals(id)) {
                return execution;
            }
        }
        PluginExecution execution = new PluginExecution();
        execution.setId(id);
        plugin.addExecution(execution);
        return execution;
    }

    private static void set(Xpp3Dom parent, String name, String value) {
        child(parent, name).setValue(value);
    }

    private static Xpp3Dom child(Xpp3Dom parent, String name) {
        if (parent.getChild(name) == null) {
            parent.addChild(new Xpp3Dom(name));
        }
        return parent.getChild(name);
    }
}
