package dev.stoker.project;

import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import dev.stoker.report.Spelling;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The keys of the manifest and the values that each may take. */
final class ManifestKeys {
    /** Such a name is safe as a file name and on a command line. */
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.+-]{0,99}");

    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final Pattern COORDINATES = Pattern.compile("[^:\\s/\\\\]+(:[^:\\s/\\\\]+){2,3}");
    private static final Pattern EXCLUSION = Pattern.compile("[^:\\s]+:[^:\\s]+");
    private static final List<String> MODES = List.of("replace", "replace-partitions", "append");

    private static final int MOST_PIPELINES = 5000;

    private ManifestKeys() {}

    static Project project(Path root, Section manifest) {
        Section header = manifest.section("project");
        Text name = orBlank(header.required("name", "reviews"), header);
        Text runtime = orBlank(header.required("runtime", "3.5.5"), header);
        Text version = header.text("version");
        if (version != null) {
            checkName(header, version, "version");
        }
        String group = header.string("group");
        List<Text> sources = header.list("sources");
        Boolean templates = header.has("templates") ? header.flag("templates", true) : null;

        Map<String, Text> repositories = manifest.section("repositories").values();
        List<Dependency> dependencies = dependencies(manifest.section("dependencies"));
        List<Dependency> devDependencies = dependencies(manifest.section("dev-dependencies"));
        Settings settings = settings(manifest);

        Map<String, Settings> profiles = new LinkedHashMap<>();
        manifest.section("profiles").sections("params = { ... }").forEach((profile, section) -> {
            profiles.put(profile, settings(section));
            section.rejectOtherKeys();
        });

        Map<String, Section> tables = manifest.section("pipelines").sections("language = \"sql\", main = \"...\"");
        if (tables.size() > MOST_PIPELINES) {
            throw Diagnostic.of(
                            ProjectError.MANIFEST_TOO_LARGE,
                            "the manifest has more than " + MOST_PIPELINES + " pipelines")
                    .at(manifest.location())
                    .hint("split the project")
                    .exception();
        }
        Map<String, Pipeline> pipelines = new LinkedHashMap<>();
        tables.forEach(
                (pipeline, section) -> pipelines.put(pipeline, pipeline(pipeline, section, runtime, tables.keySet())));

        Pins pins = Pins.read(header, tables);
        Text retention = header.count("retention-days");
        boolean autoUpgrade = header.flag("auto-upgrade", true);
        header.rejectOtherKeys();

        List<Dependency> all = new ArrayList<>(dependencies);
        all.addAll(devDependencies);
        pipelines.values().forEach(pipeline -> all.addAll(pipeline.dependencies()));
        Map<String, Text> forMaven = PythonKeys.mavenRepositories(repositories, all, manifest);
        List<Function> functions = FunctionKeys.functions(manifest.section("functions"));
        Map<String, Cluster> clusters = new LinkedHashMap<>();
        manifest.section("clusters").sections("master = \"...\"").forEach((cluster, section) -> {
            checkName(section, new Text(cluster, section.location()), "cluster name");
            clusters.put(cluster, Cluster.read(cluster, section, settings(section), runtime));
            section.rejectOtherKeys();
        });
        Job.Known known = new Job.Known(pipelines.keySet(), clusters.keySet(), profiles.keySet());
        Map<String, Job> jobs = new LinkedHashMap<>();
        manifest.section("jobs").sections("pipelines = [\"...\"]").forEach((job, section) -> {
            checkName(section, new Text(job, section.location()), "job name");
            jobs.put(job, Job.read(job, section, known));
            section.rejectOtherKeys();
        });
        manifest.rejectOtherKeys();
        return new Project(
                root,
                group,
                name.value(),
                version == null ? "0.1.0" : version.value(),
                runtime,
                sources,
                templates,
                forMaven,
                repositories,
                dependencies,
                devDependencies,
                functions,
                settings,
                profiles,
                pins,
                pipelines,
                clusters,
                jobs,
                autoUpgrade,
                retention == null
                        ? null
                        : Duration.ofDays(Math.min(Long.parseLong(retention.value()), Integer.MAX_VALUE)));
    }

    private static Pipeline pipeline(String name, Section section, Text projectRuntime, Set<String> pipelines) {
        checkName(section, new Text(name, section.location()), "pipeline name");
        Language language = language(section);
        Text main = section.required(
                "main",
                language == Language.SQL ? "query.sql" : language == Language.PYTHON ? "main.py" : "com.example.Main");
        Text runtime = section.text("runtime");
        List<Text> args = section.list("args");
        if (language == Language.SQL && !args.isEmpty()) {
            section.invalid(section.locationOf("args"), "a SQL pipeline takes no `args`", "use `params` and `:name`");
        }
        List<Text> secrets = section.list("secrets");
        secrets.forEach(secret -> checkVariable(section, secret));
        List<Text> after = section.list("after");
        for (Text earlier : after) {
            if (!pipelines.contains(earlier.value())) {
                section.invalid(
                        earlier.location(),
                        "`after` names `" + earlier.value() + "`, which is not a pipeline",
                        Spelling.hint(earlier.value(), pipelines, "pipelines"));
            }
        }
        Pipeline pipeline = new Pipeline(
                name,
                language,
                orBlank(main, section),
                runtime == null ? projectRuntime : runtime,
                args,
                section.list("sources"),
                section.list("files"),
                data(section.section("inputs"), false),
                data(section.section("outputs"), true),
                dependencies(section.section("dependencies")),
                List.of(),
                settings(section),
                secrets,
                after,
                section.list("accept"),
                section.flag("hive", false),
                section.flag("manual", false),
                Upkeep.read(section),
                section.location());
        PythonKeys.checkScope(pipeline, section);
        // `Pins` reads it. A misspelt key gets the first of the nearest, so the rarer keys are named last.
        section.has("pin");

        section.rejectOtherKeys();
        return pipeline;
    }

    private static Language language(Section section) {
        Text text = section.required("language", "sql");
        if (text == null) {
            return Language.JAVA;
        }
        for (Language language : Language.values()) {
            if (language.id().equalsIgnoreCase(text.value())) {
                return language;
            }
        }
        List<String> ids = Arrays.stream(Language.values()).map(Language::id).toList();

        section.invalid(
                text.location(),
                "unknown language `" + text.value() + "`",
                Spelling.hint(text.value(), ids, "languages"));
        return Language.JAVA;
    }

    private static Settings settings(Section section) {
        Map<String, Text> env = section.section("env").values();
        env.forEach((name, value) -> checkVariable(section, new Text(name, value.location())));
        return new Settings(
                section.section("conf").values(), section.section("params").values(), env);
    }

    private static List<Data> data(Section all, boolean output) {
        List<Data> data = new ArrayList<>();
        all.sections("path = \"...\"").forEach((name, section) -> data.add(data(name, section, output)));
        return List.copyOf(data);
    }

    private static Data data(String name, Section section, boolean output) {
        String path = section.string("path");
        String table = section.string("table");
        String address = path != null ? path : table != null ? table : "";
        if (section.has("path") == section.has("table") || address.isBlank()) {
            section.invalid(
                    section.location(),
                    "`" + name + "` needs either a `path` or a `table`",
                    "write " + name + " = { path = \"data/" + name + "\" }");
        }
        String format = section.string("format");
        Map<String, String> options = new LinkedHashMap<>();
        section.section("options").values().forEach((key, value) -> options.put(key, value.value()));
        List<String> partitionBy = output ? section.strings("partition-by") : List.of();
        Data data = new Data(
                name,
                table == null ? Data.Kind.PATH : Data.Kind.TABLE,
                address,
                format == null ? null : format.toLowerCase(Locale.ROOT),
                options,
                output ? null : section.string("schema"),
                partitionBy,
                output ? mode(section, !partitionBy.isEmpty()) : Data.Mode.REPLACE,
                section.location(),
                output && !section.has("mode"));
        section.rejectOtherKeys();
        return data;
    }

    private static Data.Mode mode(Section section, boolean partitioned) {
        Text text = section.text("mode");
        if (text == null) {
            if (partitioned && !section.has("mode")) {
                section.invalid(
                        section.location(),
                        "an output with `partition-by` must state its `mode`",
                        "mode = \"replace-partitions\" keeps the partitions that a run does not write;"
                                + " \"replace\" erases them; \"append\" adds rows");
            }
            return Data.Mode.REPLACE;
        }
        int index = MODES.indexOf(text.value().toLowerCase(Locale.ROOT));
        if (index < 0) {
            section.invalid(
                    text.location(),
                    "unknown mode `" + text.value() + "`",
                    Spelling.hint(text.value(), MODES, "modes"));
            return Data.Mode.REPLACE;
        }
        Data.Mode mode = Data.Mode.values()[index];
        if (mode == Data.Mode.REPLACE_PARTITIONS && !partitioned) {
            section.invalid(
                    text.location(),
                    "mode `replace-partitions` needs `partition-by`",
                    "add partition-by = [\"day\"], or use mode = \"replace\"");
        }
        return mode;
    }

    private static List<Dependency> dependencies(Section all) {
        List<Dependency> dependencies = new ArrayList<>();
        all.sections("maven = \"...\"").forEach((name, section) -> dependencies.add(dependency(name, section)));
        return List.copyOf(dependencies);
    }

    private static Dependency dependency(String name, Section section) {
        if (section.has("pypi")) {
            return PythonKeys.dependency(name, section);
        }
        Text hub = section.text("hub");
        Text maven = hub == null ? section.text("maven") : hub;
        Text jar = section.text("jar");
        section.text("pypi");

        Text install = section.text("install");
        if (install != null && (!install.value().equals("manual") || !section.has("maven"))) {
            section.invalid(
                    install.location(),
                    "`install` can only be \"manual\", and only beside `maven`",
                    "remove it to have Stoker ship the library");
        }
        if ((section.has("maven") ? 1 : 0) + (section.has("jar") ? 1 : 0) + (section.has("hub") ? 1 : 0) != 1) {
            section.invalid(
                    section.location(),
                    "dependency `" + name + "` needs one of `maven`, `pypi`, `jar` and `hub`",
                    "write " + name + " = { maven = \"group:artifact:version\" }");
        }
        if (maven != null && !COORDINATES.matcher(maven.value()).matches()) {
            section.invalid(
                    maven.location(),
                    "invalid coordinates `" + maven.value() + "`",
                    "write group:artifact:version, or group:artifact:version:classifier");
        }
        if (hub != null && hub.value().split(":", -1).length == 4) {
            section.invalid(hub.location(), "a package has no classifier", "write group:name:version");
        }
        List<Text> exclude = section.list("exclude");
        for (Text exclusion : exclude) {
            if (!EXCLUSION.matcher(exclusion.value()).matches()) {
                section.invalid(
                        exclusion.location(),
                        "invalid exclusion `" + exclusion.value() + "`",
                        "write group:artifact, without a version; either may be *");
            }
        }
        Dependency dependency = new Dependency(
                name,
                jar != null ? Dependency.Type.JAR : hub != null ? Dependency.Type.HUB : Dependency.Type.MAVEN,
                orBlank(jar == null ? maven : jar, section).value(),
                section.string("repository"),
                exclude.stream().map(Text::value).toList(),
                install != null,
                section.flag("validated", true),
                section.location());
        section.rejectOtherKeys();
        return dependency;
    }

    private static void checkName(Section section, Text name, String what) {
        if (!NAME.matcher(name.value()).matches()) {
            section.invalid(
                    name.location(),
                    "`" + name.value() + "` is not a valid " + what,
                    "use at most 100 letters, digits, `_`, `-` and `.`, and start with a letter or digit");
        }
    }

    private static void checkVariable(Section section, Text name) {
        if (!VARIABLE.matcher(name.value()).matches()) {
            // The text is not repeated: it may be a secret's value, typed where its name belongs.
            section.invalid(
                    name.location(),
                    "this is not the name of an environment variable",
                    "use letters, digits and `_`, as in DB_PASSWORD");
        }
    }

    /** Stands in for a value whose absence is already noted, so that reading can go on. */
    private static Text orBlank(@Nullable Text text, Section section) {
        return text == null ? new Text("", section.location()) : text;
    }
}
