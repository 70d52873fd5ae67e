package dev.stoker.adopt;

import dev.stoker.maven.Coordinates;
import dev.stoker.project.Dependency;
import dev.stoker.project.Language;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import dev.stoker.runtime.SparkRuntime;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes a pipeline of a {@code spark-submit} command. */
final class SubmitImport {
    private static final Pattern REMOTE = Pattern.compile("(?!file:|local:)[a-z][a-z0-9+.-]+:/.*");
    private static final Pattern SPARK_JAR =
            Pattern.compile("spark-(?:examples|avro|sql)[\\w-]*_2\\.1\\d-(\\d+\\.\\d+\\.\\d+)\\.jar$");

    private final Draft draft;
    private final RuntimeChoice runtimes;
    private final List<Path> bases;

    /** {@code bases} are the folders in which the command may have been run, the likeliest first. */
    SubmitImport(Draft draft, RuntimeChoice runtimes, List<Path> bases) {
        this.draft = draft;
        this.runtimes = runtimes;
        this.bases = bases;
    }

    void add(ShellScript.Command command) throws IOException {
        SubmitOptions options = new SubmitOptions(command, this::find, draft);
        Text application = options.application;
        if (application == null) {
            return;
        }
        Text named = options.take(SubmitOptions.CLASS);
        Path file = local(application);
        boolean python = application.value().endsWith(".py");
        String main = python ? draft.path(file) : named != null ? named.value() : mainClass(file);
        if (main.isEmpty() || ShellScript.UNKNOWN.matcher(main + file).find()) {
            draft.omit(
                    application.location(),
                    "there is no pipeline for " + SubmitOptions.shown(application.value())
                            + ", whose program cannot be told",
                    "name a Python script, or a jar and its `--class`, without variables");
            return;
        }
        List<Text> packages = options.takeAll("spark.jars.packages");
        List<Text> jars = new ArrayList<>(options.takeAll("spark.jars"));
        if (!python) {
            jars.add(0, application);
        }
        Text title = options.settings.get(SubmitOptions.NAME);
        String name =
                title != null && !ShellScript.UNKNOWN.matcher(title.value()).find()
                        ? title.value()
                        : python ? UserFiles.stem(file) : MainClasses.pipelineName(main);
        Part part = draft.add(
                name, python ? Language.PYTHON : Language.JAVA, main, runtime(packages, jars, command.location()));
        for (Text jar : jars) {
            for (Path each : expanded(jar)) {
                part.add(draft.library(Dependency.Type.JAR, draft.path(each), List.of(), null));
            }
        }
        packages(part, packages, options);
        for (Text shipped : options.takeAll("spark.files")) {
            ship(part, shipped);
        }
        List<Text> modules = options.takeAll("spark.submit.pyFiles");
        if (python) {
            require(file, application);
            modules(part, modules);
            if (Files.isRegularFile(file)) {
                PythonScripts.fit(draft, part, file, List.of(bases.get(0)));
            }
        }
        new SubmitSettings(draft, part).carry(options, command.environment());
        if (command.conditional()) {
            part.manual = true;
            draft.omit(
                    command.location(),
                    "this command is under a condition or in a loop, so its pipeline is `manual`",
                    "run it with `stoker run " + part.name + "`");
        }
    }

    private SparkRuntime runtime(List<Text> packages, List<Text> jars, Location place) {
        String scala = "";
        Text spark = null;
        for (Text each : Stream.concat(packages.stream(), jars.stream()).toList()) {
            scala = scala.isEmpty() ? Following.scalaOf(each.value()) : scala;
            Matcher jar = SPARK_JAR.matcher(each.value());
            String version = jar.find() ? jar.group(1) : Following.sparkOf(each.value());
            if (!version.isEmpty()
                    && (spark == null || version.length() > spark.value().length())) {
                spark = new Text(version, each.location());
            }
        }
        return spark == null ? runtimes.usual(scala, place) : runtimes.nearest(spark, scala);
    }

    private void packages(Part part, List<Text> packages, SubmitOptions options) {
        List<String> exclusions = new ArrayList<>();
        for (Text exclusion : options.takeAll("spark.jars.excludes")) {
            if (exclusion.value().matches("[\\w.*-]+:[\\w.*-]+")) {
                exclusions.add(exclusion.value());
            } else {
                draft.omit(
                        exclusion.location(),
                        SubmitOptions.shown(exclusion.value()) + " is not group:artifact",
                        "add it to the library's `exclude`");
            }
        }
        for (Text each : packages) {
            if (each.value().matches("[\\w.-]+:[\\w.-]+:[\\w.+-]+")) {
                String source = Following.coordinates(Coordinates.parse(each.value()));
                part.add(draft.library(Dependency.Type.MAVEN, source, Following.exclusions(exclusions), null));
            } else {
                draft.omit(
                        each.location(),
                        "package " + SubmitOptions.shown(each.value()) + " is left out",
                        "add it with `stoker add GROUP:ARTIFACT:VERSION --pipeline " + part.name + "`");
            }
        }
        for (Text address : options.takeAll("spark.jars.repositories")) {
            draft.repository(null, address, Dependency.Type.MAVEN);
        }
    }

    private void ship(Part part, Text shipped) throws IOException {
        String address = shipped.value().replaceFirst("#.*", "");
        if (!address.equals(shipped.value())) {
            draft.omit(
                    shipped.location(),
                    SubmitOptions.shown(address) + " is shipped under its own name, not the one after `#`",
                    "rename the file");
        }
        if (!REMOTE.matcher(address).matches()) {
            expanded(new Text(address, shipped.location())).forEach(file -> part.files.add(draft.path(file)));
        } else if (Credentials.isIn(address)
                || ShellScript.UNKNOWN.matcher(address).find()) {
            draft.omit(
                    shipped.location(),
                    SubmitOptions.shown(address) + " is left out, since its address holds a credential or a variable",
                    "list a copy under the pipeline's `files`");
        } else {
            part.files.add(address);
        }
    }

    private void modules(Part part, List<Text> modules) throws IOException {
        for (Text module : modules) {
            for (Path file : expanded(module)) {
                if (Files.isDirectory(file)) {
                    part.sources.add(draft.path(file));
                } else if (file.toString().endsWith(".py")) {
                    if (Files.exists(file)) {
                        part.sources.add(draft.path(file.resolveSibling("")));
                    }
                } else {
                    part.env.merge("PYTHONPATH", draft.path(file), (first, next) -> first + File.pathSeparator + next);
                    draft.omit(
                            module.location(),
                            "`" + draft.path(file)
                                    + "` is on the pipeline's PYTHONPATH, which reaches neither a build nor a cluster",
                            "list the folders that it was made from in `sources`, and its packages as dependencies");
                }
            }
        }
    }

    /** The files that a path or a glob stands for. None if it holds a variable that cannot be got round. */
    private List<Path> expanded(Text named) throws IOException {
        Path file = local(named);
        String name = String.valueOf(file.getFileName());
        if (ShellScript.UNKNOWN.matcher(file.toString()).find()) {
            draft.omit(
                    named.location(),
                    SubmitOptions.shown(named.value()) + " is left out, since its variable cannot be known",
                    "add the file to the pipeline");
            return List.of();
        }
        if (name.contains("*") && !name.matches(".*[\\[{].*") && Files.isDirectory(file.resolveSibling(""))) {
            List<Path> matches = new ArrayList<>();
            try (DirectoryStream<Path> all = Files.newDirectoryStream(file.resolveSibling(""), name)) {
                all.forEach(matches::add);
            }
            if (!matches.isEmpty()) {
                return matches.stream().sorted().toList();
            }
        }
        require(file, named);
        return List.of(file);
    }

    private void require(Path file, Text named) {
        if (!Files.exists(file)) {
            draft.omit(
                    named.location(),
                    SubmitOptions.shown(named.value()) + " is not on this machine",
                    "put it at " + draft.path(file) + ", or change that path in the manifest");
        }
    }

    /** A file on another machine is given a place in the project. */
    private Path local(Text named) {
        String address = named.value();
        if (!REMOTE.matcher(address).matches()) {
            return find(address);
        }
        String bare = Credentials.without(address);
        return draft.root.resolve("lib").resolve(bare.substring(bare.lastIndexOf('/') + 1));
    }

    /** A leading variable, as in {@code $APP_HOME/app.py}, is passed over if the rest names a file. */
    private Path find(String typed) {
        String path = typed.replaceFirst("^(file|local):(//)?", "").replace('\\', '/');
        String rest = path.replaceFirst("^(?:\uE000\\w+\uE001/)+", "");
        for (Path base : bases) {
            Path file = base.resolve(rest).normalize();
            if (Files.exists(rest.contains("*") ? file.resolveSibling("") : file)) {
                return file;
            }
        }
        return bases.get(0).resolve(path).normalize();
    }

    private static String mainClass(Path jar) throws IOException {
        if (!jar.toString().endsWith(".jar") || !Files.isRegularFile(jar)) {
            return "";
        }
        try (JarFile file = new JarFile(jar.toFile())) {
            java.util.jar.Manifest manifest = file.getManifest();
            return manifest == null
                    ? ""
                    : Objects.requireNonNullElse(manifest.getMainAttributes().getValue("Main-Class"), "");
        }
    }
}
