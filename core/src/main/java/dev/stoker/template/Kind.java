package dev.stoker.template;

import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.store.Resource;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A kind of build file. Its template has the same name. */
public enum Kind {
    POM("pom.xml", "<!-- ", " -->"),
    SETUP("setup.py", "# ", "");

    private final String fileName;
    private final String commentStart;
    private final String commentEnd;

    Kind(String fileName, String commentStart, String commentEnd) {
        this.fileName = fileName;
        this.commentStart = commentStart;
        this.commentEnd = commentEnd;
    }

    /** Null for SQL, and for a pipeline whose own script has the build file's name. */
    public static @Nullable Kind of(Pipeline pipeline) {
        return switch (pipeline.language()) {
            case JAVA, SCALA -> POM;
            case PYTHON -> pipeline.main().value().equals(SETUP.fileName) ? null : SETUP;
            case SQL -> null;
        };
    }

    public String fileName() {
        return fileName;
    }

    public Path fileOf(Project project, Pipeline pipeline) {
        return project.folderOf(pipeline).resolve(fileName);
    }

    /** Where a project keeps its own template, if it has one. */
    public Path templateOf(Project project) {
        return project.root().resolve("templates").resolve(fileName);
    }

    /** Null if the project has none. */
    public @Nullable String ownTemplate(Project project) throws IOException {
        Path file = templateOf(project);
        return Files.exists(file) ? new String(Files.readAllBytes(file), StandardCharsets.UTF_8) : null;
    }

    public String defaultTemplate() {
        return Resource.text(Kind.class, fileName + ".mustache");
    }

    String comment(String text) {
        return commentStart + text + commentEnd;
    }
}
