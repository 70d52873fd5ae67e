package dev.stoker.maven;

import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.maven.model.Build;
import org.apache.maven.model.InputLocationTracker;
import org.apache.maven.model.Model;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.Profile;
import org.apache.maven.model.Resource;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.jspecify.annotations.Nullable;

/**
 * What a user's POM says of its own code. Folders are absolute, and need not exist.
 *
 * @param resourceRules the elements, such as {@code filtering}, by which resources are not simply copied
 * @param mainClasses those that its plugins name
 * @param idleProfiles those that are not active and would change its libraries
 */
public record PomLayout(
        List<Path> sources,
        List<Path> resources,
        Path tests,
        String finalName,
        List<Text> resourceRules,
        List<Text> plugins,
        Set<String> mainClasses,
        List<Text> idleProfiles) {

    static PomLayout of(Model model, List<Profile> active, Function<InputLocationTracker, Location> place) {
        Path home = model.getProjectDirectory().toPath();
        Build build = model.getBuild();
        Set<Path> sources = new LinkedHashSet<>(
                List.of(home.resolve(build.getSourceDirectory()).normalize(), home.resolve("src/main/scala")));
        Set<Path> resources = new LinkedHashSet<>();
        List<Text> rules = new ArrayList<>();
        for (Resource resource : build.getResources()) {
            Path folder = home.resolve(Objects.requireNonNullElse(resource.getDirectory(), ""))
                    .normalize();
            String rule = !resource.getExcludes().isEmpty()
                    ? "excludes"
                    : !resource.getIncludes().isEmpty()
                            ? "includes"
                            : resource.getTargetPath() != null
                                    ? "targetPath"
                                    : resource.isFiltering() ? "filtering" : "";
            if (!rule.isEmpty() && Files.isDirectory(folder)) {
                rules.add(new Text(rule, place.apply(resource)));
            }
            resources.add(folder);
        }
        List<Text> plugins = new ArrayList<>();
        Set<String> mainClasses = new TreeSet<>();
        for (Plugin plugin : build.getPlugins()) {
            plugins.add(new Text(plugin.getArtifactId(), place.apply(plugin)));
            List<Object> configurations = new ArrayList<>(Collections.singletonList(plugin.getConfiguration()));
            plugin.getExecutions().stream()
                    .filter(execution -> execution.getGoals().stream().noneMatch(goal -> goal.contains("test")))
                    .forEach(execution -> configurations.add(execution.getConfiguration()));
            boolean addsFolders = plugin.getArtifactId().matches("build-helper-.*|.*scala-(maven-)?plugin");
            for (Object configuration : configurations) {
                walk(configuration, element -> {
                    String value = element.getValue().strip();
                    if (element.getName().matches("mainClass|Main-Class")) {
                        mainClasses.add(value);
                    } else if (addsFolders && element.getName().matches("source|sourceDir|directory")) {
                        (element.getName().equals("directory") ? resources : sources)
                                .add(home.resolve(value).normalize());
                    }
                });
            }
        }
        List<Text> idle = model.getProfiles().stream()
                .filter(profile ->
                        active.stream().noneMatch(other -> other.getId().equals(profile.getId())))
                .filter(profile -> !profile.getDependencies().isEmpty()
                        || !profile.getModules().isEmpty())
                .map(profile -> new Text(profile.getId(), place.apply(profile)))
                .toList();
        return new PomLayout(
                List.copyOf(sources),
                List.copyOf(resources),
                home.resolve(build.getTestSourceDirectory()).normalize(),
                build.getFinalName(),
                rules,
                plugins,
                mainClasses,
                idle);
    }

    private static void walk(@Nullable Object configuration, Consumer<Xpp3Dom> leaf) {
        if (configuration instanceof Xpp3Dom element) {
            if (element.getValue() != null) {
                leaf.accept(element);
            }
            for (Xpp3Dom child : element.getChildren()) {
                walk(child, leaf);
            }
        }
    }
}
