package dev.stoker.template;

import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.apache.maven.model.BuildBase;
import org.apache.maven.model.Model;

/** The Maven plugins that a user has added to a pipeline's build. */
public final class Plugins {
    /** Those of the default template, whose work Stoker does itself. */
    private static final List<String> USUAL = List.of(
            "org.apache.maven.plugins:maven-compiler-plugin",
            "org.apache.maven.plugins:maven-resources-plugin",
            "org.apache.maven.plugins:maven-surefire-plugin",
            "org.apache.maven.plugins:maven-jar-plugin",
            "org.codehaus.mojo:build-helper-maven-plugin",
            "net.alchim31.maven:scala-maven-plugin",
            "org.scalatest:scalatest-maven-plugin");

    private Plugins() {}

    /** Each as {@code group:artifact}: those of its {@code pom.xml}, its profiles and its parents in the project. */
    public static List<String> added(Project project, Pipeline pipeline) throws IOException {
        Path pom = Kind.POM.fileOf(project, pipeline);
        if (Kind.of(pipeline) != Kind.POM
                || !(project.hasOwnBuildFiles()
                        || Files.exists(Kind.POM.templateOf(project))
                        || BuildFiles.isUsers(pom))) {
            return List.of();
        }
        TreeSet<String> plugins = new TreeSet<>();
        for (Model model : Lineage.of(project.root(), pom)) {
            List<BuildBase> builds = new ArrayList<>();
            builds.add(model.getBuild());
            model.getProfiles().stream()
                    .filter(profile -> profile.getActivation() != null)
                    .forEach(profile -> builds.add(profile.getBuild()));
            builds.stream()
                    .filter(build -> build != null)
                    .forEach(build -> plugins.addAll(build.getPluginsAsMap().keySet()));
        }
        USUAL.forEach(plugins::remove);
        return List.copyOf(plugins);
    }
}
