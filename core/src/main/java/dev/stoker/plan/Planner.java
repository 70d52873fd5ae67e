package dev.stoker.plan;

import dev.stoker.project.Cluster;
import dev.stoker.project.Language;
import dev.stoker.project.Legacy;
import dev.stoker.project.Lock;
import dev.stoker.project.LockFile;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.Settings;
import dev.stoker.project.Upkeep;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.cluster.Manager;
import dev.stoker.protocol.placeholder.Placeholders;
import dev.stoker.protocol.sql.SqlScript;
import dev.stoker.python.Modules;
import dev.stoker.report.Spelling;
import dev.stoker.resolve.LegacySettings;
import dev.stoker.runtime.Catalog;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes the plans for one command, and reports all that is wrong with them together. */
public final class Planner {
    private final Project project;
    private final Choices choices;
    private final Map<String, String> variables;
    private final Set<String> knownParams = new LinkedHashSet<>();
    private final Map<Map<String, String>, SiteConfiguration> sitesByEnv = new HashMap<>();
    private @Nullable String runtime;
    private boolean siteIgnored;

    /** Read once, by the first pipeline that has {@code behave-like}. */
    private @Nullable Lock lock;

    /** {@code variables} is the caller's environment, where secrets are found. */
    public Planner(Project project, Choices choices, Map<String, String> variables) {
        this.project = project;
        this.choices = choices;
        this.variables = variables;
    }

    /** Plans for this runtime in place of the manifest's, unless it is null. */
    public Planner on(@Nullable String other) {
        runtime = other;
        return this;
    }

    /** Plans as on a machine without a site configuration, so that tests cannot reach its metastore or storage. */
    public Planner ignoreSite() {
        siteIgnored = true;
        return this;
    }

    /** The values of all the project's secrets. Any pipeline can read the environment, so all are masked in each. */
    public static List<String> secretValues(Project project, Map<String, String> variables) {
        List<String> values = new ArrayList<>();
        for (Pipeline pipeline : project.pipelines().values()) {
            for (Text name : pipeline.secrets()) {
                values.add(variables.getOrDefault(name.value(), ""));
            }
        }
        return values;
    }

    /** The chosen pipelines in the order in which they run, each with its secrets and inputs at hand. */
    public List<Plan> forRunning() {
        List<Diagnostic> problems = new ArrayList<>();
        List<Plan> plans = Order.of(project.root(), plans(chosen(false), problems));
        for (Plan plan : plans) {
            for (Text secret : plan.pipeline().secrets()) {
                if (variables.getOrDefault(secret.value(), "").isEmpty()) {
                    problems.add(Diagnostic.of(
                                    PlanError.MISSING_SECRET,
                                    "pipeline `" + plan.name() + "` needs the secret " + secret.value()
                                            + ", and that environment variable is not set")
                            .at(secret.location())
                            .hint("export " + secret.value() + "=... before the command"));
                }
            }
        }
        StokerException.throwIfAny(distinct(problems));
        rejectUnusedParams();
        StokerException.throwIfAny(Inputs.missing(
                project.root(),
                plans,
                () -> plans(List.copyOf(project.pipelines().values()), new ArrayList<>())));
        return plans;
    }

    /** Those that are named or else all, which includes the manual ones only if asked to. */
    public List<Pipeline> chosen(boolean manualToo) {
        List<Pipeline> chosen = new ArrayList<>();
        for (String name : new LinkedHashSet<>(choices.pipelines())) {
            chosen.add(project.pipeline(name));
        }
        for (Pipeline pipeline : project.pipelines().values()) {
            if (choices.pipelines().isEmpty() && (manualToo || !pipeline.manual())) {
                chosen.add(pipeline);
            }
        }
        return chosen;
    }

    /** Returns the settings of {@code pipeline} from every level, with their placeholders unexpanded. */
    public Settings mergeSettings(Pipeline pipeline) {
        return mergeManifestSettings(pipeline).overriddenBy(choices.overrides());
    }

    private Settings mergeManifestSettings(Pipeline pipeline) {
        Cluster cluster = project.cluster(choices.cluster());
        return project.settings()
                .overriddenBy(choices.profile() == null ? Settings.NONE : project.profile(choices.profile()))
                .overriddenBy(cluster == null ? Settings.NONE : cluster.settings())
                .overriddenBy(pipeline.settings());
    }

    /** One pipeline's plan. A secret that is not set is empty in it. */
    public Plan plan(Pipeline pipeline) {
        Cluster cluster = project.cluster(choices.cluster());
        Settings declared = mergeManifestSettings(pipeline);
        Settings settings = declared.overriddenBy(choices.overrides());
        StokerException.throwIfAny(Conf.problems(settings.conf()));

        Placeholders placeholders = new Placeholders(choices.time(), settings.params());
        Map<String, String> params = placeholders.params();
        for (Text secret : pipeline.secrets()) {
            placeholders.defineSecret(secret.value(), variables.getOrDefault(secret.value(), ""));
        }
        SiteConfiguration site = readSite(settings, placeholders);
        List<Data> inputs = placeholders.fillData(pipeline.inputs());
        List<Data> outputs = placeholders.fillData(pipeline.outputs());
        boolean remoteFileSystem = hasRemoteFileSystem(cluster, settings, site);
        if (cluster != null || remoteFileSystem) {
            boolean schemes = pipeline.language() == Language.SQL || remoteFileSystem;
            inputs.replaceAll(data -> absolute(data, schemes));
            outputs.replaceAll(data -> absolute(data, schemes));
        }
        define("inputs.", inputs, placeholders);
        define("outputs.", outputs, placeholders);
        Program program = program(pipeline, inputs, outputs, params, placeholders);
        String files = files(pipeline, placeholders);

        Map<String, Text> conf = new LinkedHashMap<>();
        for (Map.Entry<String, Text> entry : settings.conf().entrySet()) {
            conf.put(
                    entry.getKey(),
                    new Text(
                            placeholders.fillWithSecrets(entry.getValue()),
                            entry.getValue().location()));
        }
        addLegacy(pipeline, conf);
        List<Text> rules = pipeline.upkeep().rules();
        if (!rules.isEmpty()) {
            conf.putIfAbsent(
                    Upkeep.RULES_SETTING,
                    new Text(
                            String.join(",", rules.stream().map(Text::value).toList()),
                            rules.get(0).location()));
        }
        if (!files.isEmpty()) {
            conf.merge(
                    "spark.files",
                    new Text(files, pipeline.location()),
                    (old, more) -> new Text(old.value() + "," + files, old.location()));
        }
        SiteDefaults.addTo(conf, site, pipeline, cluster);
        Map<String, String> env = new LinkedHashMap<>();
        for (Map.Entry<String, Text> entry : settings.env().entrySet()) {
            env.put(entry.getKey(), placeholders.fillWithSecrets(entry.getValue()));
        }

        List<Data> data = new ArrayList<>(inputs);
        data.addAll(outputs);
        StokerException.throwIfAny(Conf.forgottenTables(pipeline, data, conf));
        knownParams.addAll(declared.params().keySet());
        for (String name : choices.overrides().params().keySet()) {
            if (placeholders.hasUsed(name) || (program instanceof Program.Sql sql && mentions(sql.text(), name))) {
                knownParams.add(name);
            }
        }
        return new Plan(
                pipeline,
                choices.profile(),
                cluster,
                choices.time().instant(),
                program,
                inputs,
                outputs,
                params,
                conf,
                env,
                site);
    }

    private SiteConfiguration readSite(Settings settings, Placeholders placeholders) {
        if (siteIgnored) {
            return SiteConfiguration.NONE;
        }
        Map<String, String> manifestEnv = new HashMap<>();
        for (Map.Entry<String, Text> entry : settings.env().entrySet()) {
            if (SiteConfiguration.isLocatedBy(entry.getKey())) {
                manifestEnv.put(entry.getKey(), placeholders.fill(entry.getValue()));
            }
        }
        SiteConfiguration site = sitesByEnv.get(manifestEnv);
        if (site == null) {
            try {
                site = SiteConfiguration.read(project.root(), variables, manifestEnv);
            } catch (IOException unreadable) {
                throw new UncheckedIOException(unreadable);
            }
            sitesByEnv.put(manifestEnv, site);
        }
        return site;
    }

    /** Any setting of the user's wins, also under the name that Spark 3 had for it. */
    private void addLegacy(Pipeline pipeline, Map<String, Text> conf) {
        if (pipeline.upkeep().behaveLike() == null) {
            return;
        }
        try {
            lock = lock != null ? lock : Objects.requireNonNullElse(LockFile.read(project.root()), Lock.EMPTY);
            LegacySettings.of(
                            pipeline,
                            runtime == null ? pipeline.runtime() : new Text(runtime, new Location("--runtime", 0)),
                            lock,
                            Catalog.of(Cache.locate(variables)))
                    .forEach((key, value) -> {
                        Text former = key.contains("RebaseMode")
                                ? conf.get(key.replace("spark.sql.", "spark.sql.legacy."))
                                : null;
                        conf.putIfAbsent(
                                key, new Text(former == null ? value : former.value(), new Location(Legacy.KEY, 0)));
                    });
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private List<Plan> plans(List<Pipeline> pipelines, List<Diagnostic> problems) {
        List<Plan> plans = new ArrayList<>();
        for (Pipeline pipeline : pipelines) {
            try {
                plans.add(plan(pipeline));
            } catch (StokerException wrong) {
                problems.addAll(wrong.diagnostics());
            }
        }
        return plans;
    }

    /** A mistyped {@code --param} would otherwise leave the default in force. */
    private void rejectUnusedParams() {
        for (String name : choices.overrides().params().keySet()) {
            if (!knownParams.contains(name)) {
                throw Diagnostic.of(
                                PlanError.UNKNOWN_PARAMETER, "no pipeline of this run has a parameter `" + name + "`")
                        .hint(Spelling.hint(name, knownParams, "parameters"))
                        .exception();
            }
        }
    }

    static boolean mentions(String script, String param) {
        return script.contains("{" + param + "}")
                || Pattern.compile(":" + Pattern.quote(param) + "(?![\\p{L}\\p{N}_])")
                        .matcher(script)
                        .find();
    }

    private Program program(
            Pipeline pipeline,
            List<Data> inputs,
            List<Data> outputs,
            Map<String, String> params,
            Placeholders placeholders) {
        if (pipeline.language() != Language.SQL) {
            List<String> arguments = new ArrayList<>();
            for (Text argument : pipeline.args()) {
                arguments.add(placeholders.fill(argument));
            }
            List<String> paths = new ArrayList<>();
            for (List<Data> side : List.of(inputs, outputs)) {
                for (Data data : side) {
                    if (data.kind() == Data.Kind.PATH) {
                        paths.add(new Place(project.root(), data).address());
                    }
                }
            }
            if (pipeline.language() == Language.PYTHON) {
                return python(pipeline, arguments, paths);
            }
            return new Program.Main(
                    pipeline.main().value(), arguments, paths, pipeline.main().location());
        }
        Path script = script(pipeline);
        String file = project.root().relativize(script).toString();
        try {
            String text = Files.readString(script);
            SqlScript.parse(file, text, params);
            return new Program.Sql(file, text, inputs, outputs, params);
        } catch (CharacterCodingException notUtf8) {
            throw Diagnostic.of(PlanError.MISSING_FILE, "this script is not UTF-8 text")
                    .at(new Location(file, 0))
                    .hint("save it as UTF-8")
                    .exception();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private Program python(Pipeline pipeline, List<String> arguments, List<String> paths) {
        Path script = script(pipeline);
        try {
            return new Program.Python(
                    script.toString(),
                    arguments,
                    paths,
                    new Modules(script, Modules.path(project, pipeline, script)).files());
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    Path script(Pipeline pipeline) {
        List<Path> folders = new ArrayList<>(List.of(project.folderOf(pipeline)));
        for (List<Text> sources : List.of(pipeline.sources(), project.sources())) {
            for (Text folder : sources) {
                folders.add(project.root().resolve(folder.value()));
            }
        }
        folders.add(project.root());
        for (Path folder : folders) {
            Path script = folder.resolve(pipeline.main().value()).normalize();
            if (Files.isRegularFile(script)) {
                return script;
            }
        }
        throw Diagnostic.of(
                        PlanError.MISSING_FILE,
                        "there is no script `" + pipeline.main().value() + "`")
                .at(pipeline.main().location())
                .hint("put it in pipelines/" + pipeline.name()
                        + "/ or a folder of `sources`, or give its path from the project's root")
                .exception();
    }

    /** The value of {@code spark.files}. */
    private String files(Pipeline pipeline, Placeholders placeholders) {
        Map<String, String> byName = new LinkedHashMap<>();
        for (Text text : pipeline.files()) {
            String typed = placeholders.fill(text);
            Path path = project.root().resolve(typed).normalize();
            boolean isUri = typed.contains(":/");
            if (!isUri && !Files.isRegularFile(path)) {
                throw Diagnostic.of(PlanError.MISSING_FILE, "there is no file `" + typed + "`")
                        .at(text.location())
                        .hint("`files` lists files by their paths from the project's root")
                        .exception();
            }
            String uri = isUri ? typed : path.toUri().toString().replace(",", "%2C");
            if (byName.put(path.getFileName().toString(), uri) != null) {
                throw Diagnostic.of(PlanError.INVALID_CONF, "two of the `files` are named " + path.getFileName())
                        .at(text.location())
                        .hint("Spark ships them into one folder: rename one")
                        .exception();
            }
        }
        return String.join(",", byName.values());
    }

    /** Whether Hadoop resolves a path without a scheme on other storage than this machine's disk. */
    private static boolean hasRemoteFileSystem(@Nullable Cluster cluster, Settings settings, SiteConfiguration site) {
        if (cluster != null && cluster.manager() == Manager.YARN) {
            return true;
        }
        for (Map<String, Text> conf : List.of(settings.conf(), site.defaults())) {
            for (String key : CoreSite.FILE_SYSTEM_KEYS) {
                Text fileSystem = conf.get("spark.hadoop." + key);
                if (fileSystem != null) {
                    return CoreSite.isRemote(fileSystem.value());
                }
            }
        }
        return site.remoteFileSystem();
    }

    /** A cluster's nodes, and a remote default file system, have other working directories. */
    private Data absolute(Data data, boolean scheme) {
        Path local = new Place(project.root(), data).local();
        return local == null || data.address().startsWith("file:") ? data : data.at((scheme ? "file:" : "") + local);
    }

    private void define(String prefix, List<Data> all, Placeholders placeholders) {
        for (Data data : all) {
            placeholders.define(prefix + data.name(), new Place(project.root(), data).address());
        }
    }

    /** A mistake at project scope is found once for each pipeline. */
    private static List<Diagnostic> distinct(List<Diagnostic> problems) {
        Map<String, Diagnostic> byText = new LinkedHashMap<>();
        for (Diagnostic problem : problems) {
            byText.putIfAbsent(problem.message() + problem.location(), problem);
        }
        return List.copyOf(byText.values());
    }
}
