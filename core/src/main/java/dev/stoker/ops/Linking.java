package dev.stoker.ops;

import dev.stoker.build.Sources;
import dev.stoker.functions.Functions;
import dev.stoker.hub.Packages;
import dev.stoker.launch.LocalConf;
import dev.stoker.linkage.Entry;
import dev.stoker.linkage.Linked;
import dev.stoker.linkage.Linker;
import dev.stoker.linkage.Refusal;
import dev.stoker.linkage.Repair;
import dev.stoker.linkage.Repaired;
import dev.stoker.linkage.ScriptReference;
import dev.stoker.plan.Plan;
import dev.stoker.project.Dependency;
import dev.stoker.project.Function;
import dev.stoker.project.Language;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Message;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.report.Amounts;
import dev.stoker.resolve.Environment;
import dev.stoker.runtime.Jdk;
import dev.stoker.store.Pruning;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes one pipeline from its environment to code that is known to link, as {@code check}, a run and a build all do. */
final class Linking {
    /** In a driver, which is on that JDK, or in a process of its own. */
    interface Compiler {
        Message.Compiled compile(Message.Compile request, Jdk jdk) throws IOException;
    }

    final Plan plan;
    final Sources sources;
    final Repaired base;
    final Installed installed;
    private final Workspace workspace;
    private final Project project;
    private final Linker linker;
    private final Path folder;
    private final List<Function> functions;

    /** Set by {@link #link}, if there are functions. */
    @Nullable
    Functions generated;

    Linking(Workspace workspace, Project project, Plan plan, Environment environment) throws IOException {
        this(workspace, project, plan, environment, "");
    }

    /** {@code purpose} keeps what is remembered of this environment apart from that of the pipeline's runs. */
    Linking(Workspace workspace, Project project, Plan plan, Environment environment, String purpose)
            throws IOException {
        this.workspace = workspace;
        this.project = project;
        this.plan = plan;
        this.sources = new Sources(project, plan.pipeline());
        this.functions = new Packages(project, plan.pipeline(), environment).functions();
        this.linker = new Linker(workspace.cache());
        this.installed = new Installed(project, plan, environment);
        this.base = linker.repair(installed.shipped);
        this.folder = StateFolder.of(project.root())
                .resolve("linkage")
                .resolve(plan.name())
                .resolve(purpose);
    }

    /** The libraries as {@link #link} will most likely leave them. */
    Repaired expected() throws IOException {
        return linker.expected(base, folder);
    }

    /** Errors of the compiler come back as refusals too. */
    Linked link(Compiler compiler) throws IOException {
        return link(compiler, List.of());
    }

    /** The same with trees of tests, whose jars come first. */
    Linked link(Compiler compiler, List<Message.Tree> tests) throws IOException {
        StateFolder.create(project.root());
        Message.Compiled compiled = sources.isEmpty() && tests.isEmpty()
                ? new Message.Compiled(List.of(), List.of())
                : compiler.compile(request(tests), jdk());
        if (!compiled.errors().isEmpty()) {
            List<Refusal> refusals = new ArrayList<>(base.hasFlaws() ? checkLibraries() : List.of());
            // What the compiler says of classes that it cannot read adds nothing.
            boolean explained = !refusals.isEmpty()
                    && compiled.errors().get(0).notes().toString().contains("bad class file");
            for (Diagnostic error : explained ? List.<Diagnostic>of() : compiled.errors()) {
                boolean badJar = error.toString().contains("ZipException");
                refusals.add(new Refusal(badJar ? error.hint(Pruning.MEND) : error, List.of(), ""));
            }
            return new Linked(base, List.of(), refusals);
        }
        List<String> code = new ArrayList<>();
        for (Message.Jar jar : compiled.jars()) {
            code.add(0, jar.path());
            if (jar.compiled() > 0) {
                String part = jar.compiled() < jar.sources() ? jar.compiled() + " of " : "";
                workspace
                        .reporter()
                        .status("Compiled", jar.name() + " (" + part + Amounts.count(jar.sources(), "file") + ")");
            }
        }
        try {
            addFunctions(compiler, compiled.jars().subList(0, sources.projectTrees()), code);
        } catch (StokerException wrong) {
            if (wrong.status() == ExitStatus.OUTSIDE) {
                throw wrong;
            }
            List<Refusal> refusals = new ArrayList<>();
            wrong.diagnostics().forEach(error -> refusals.add(new Refusal(error, List.of(), "")));
            return new Linked(base, List.of(), refusals);
        }
        return linker.link(base, code, entry(), folder);
    }

    Jdk jdk() {
        return Jdk.forRuntime(base.published().runtime(), workspace.variables());
    }

    /** All that the pipeline can call. */
    List<Function> functions() {
        return functions;
    }

    /** The class that Spark calls them through is code like the user's: it is relocated, checked and packed. */
    private void addFunctions(Compiler compiler, List<Message.Jar> shared, List<String> code) throws IOException {
        List<Function> declared = functions();
        if (declared.isEmpty()) {
            return;
        }
        List<String> classPath = new ArrayList<>(installed.jars);
        shared.forEach(jar -> classPath.add(0, jar.path()));
        classPath.addAll(base.compilePath());
        Functions bridge = new Functions(project, declared, classPath, workspace.driverJar());
        generated = bridge;
        classPath.add(bridge.support());
        Message.Compiled compiled = compiler.compile(
                new Message.Compile(project.root().toString(), List.of(bridge.tree()), classPath), jdk());
        StokerException.throwIfAny(compiled.errors());
        code.add(compiled.jars().get(0).path());
        if (plan.pipeline().language() == Language.PYTHON) {
            bridge.writeModule(plan.pipeline());
        }
    }

    private Message.Compile request(List<Message.Tree> tests) throws IOException {
        Message.Compile own = sources.request(base, installed.jars);
        if (tests.isEmpty()) {
            return own;
        }
        // With other libraries the code has other jars, which are not to displace those of runs.
        List<Message.Tree> trees = new ArrayList<>();
        for (Message.Tree tree : own.trees()) {
            trees.add(new Message.Tree(tree.name(), tree.folders(), tree.output() + "-tested"));
        }
        trees.addAll(tests);
        return new Message.Compile(own.root(), trees, own.classPath());
    }

    /** What is wrong whatever the code does. */
    List<Refusal> checkLibraries() throws IOException {
        return linker.checkWithoutCode(base, entry());
    }

    void report(Linked linked) {
        for (Dependency dependency : installed.unreached) {
            if (!plan.pipeline().dependencies().contains(dependency)) {
                workspace
                        .reporter()
                        .warn("`" + plan.name() + "` goes without `" + dependency.name()
                                + "`, which is unvalidated and not in the lock");
            }
        }
        for (Repair repair : linked.repaired().repairs()) {
            workspace.reporter().status("Repaired", repair.artifact() + ": " + repair.reason());
        }
    }

    /** Each with coordinates that fit, where some are found. */
    List<Diagnostic> errors(Linked linked) throws IOException {
        List<Diagnostic> errors = new ArrayList<>();
        for (Dependency dependency : installed.unreached) {
            if (plan.pipeline().dependencies().contains(dependency)) {
                errors.add(Installed.notLocked(dependency));
            }
        }
        if (!linked.refusals().isEmpty()) {
            Alternatives alternatives = new Alternatives(workspace, project, this);
            for (Refusal refusal : linked.refusals()) {
                errors.add(alternatives.advise(refusal));
            }
        }
        return errors;
    }

    private Entry entry() throws IOException {
        List<String> texts =
                new ArrayList<>(LocalConf.portable(plan, base.published()).values());
        List<Data> data = new ArrayList<>(plan.inputs());
        data.addAll(plan.outputs());
        for (Data each : data) {
            texts.add(each.format() != null ? each.format() : each.address());
            texts.addAll(each.options().values());
        }
        if (!plan.pipeline().secrets().isEmpty()) {
            texts.replaceAll(workspace.secrets(project)::mask);
        }

        Text main = null;
        if (plan.program() instanceof Program.Main program) {
            main = new Text(program.className(), program.declaration());
            texts.addAll(program.arguments());
        } else if (plan.program() instanceof Program.Sql program) {
            texts.add(program.text());
            texts.addAll(program.params().values());
        } else if (plan.program() instanceof Program.Python program) {
            for (String module : program.modules()) {
                texts.add(new String(Files.readAllBytes(Path.of(module)), StandardCharsets.UTF_8));
            }
            texts.addAll(program.arguments());
        }
        List<String> accepted = new ArrayList<>();
        for (Text name : plan.pipeline().accept()) {
            accepted.add(name.value());
        }
        Map<String, Location> declarations = new HashMap<>();
        for (Dependency dependency : project.dependenciesOf(plan.pipeline())) {
            declarations.put(dependency.name(), dependency.location());
        }
        return new Entry(plan.name(), main, texts, accepted, declarations, installed.jars, findScriptReferences());
    }

    private List<ScriptReference> findScriptReferences() throws IOException {
        List<ScriptReference> references = new ArrayList<>();
        if (!base.relocates()) {
            return references;
        }
        if (plan.program() instanceof Program.Sql program) {
            references.addAll(ScriptReference.findInSql(program.file(), program.text()));
        } else if (plan.program() instanceof Program.Python program) {
            for (String module : program.modules()) {
                Path file = Path.of(module);
                references.addAll(ScriptReference.findInPython(
                        project.root().relativize(file).toString(),
                        Files.readString(file, StandardCharsets.ISO_8859_1)));
            }
        }
        if (ScriptReference.hasScriptEngine(base.published().libraries())) {
            Set<Path> excludedDirectories = new HashSet<>();
            for (Pipeline other : project.pipelines().values()) {
                if (!other.name().equals(plan.name())) {
                    excludedDirectories.add(project.folderOf(other));
                }
            }
            Set<Path> compiledDirectories = new HashSet<>();
            for (Message.Tree tree : request(List.of()).trees()) {
                tree.folders().forEach(directory -> compiledDirectories.add(Path.of(directory)));
            }
            references.addAll(ScriptReference.findInProject(project.root(), compiledDirectories, excludedDirectories));
            for (String argument : plan.program() instanceof Program.Main main ? main.arguments() : List.<String>of()) {
                references.addAll(ScriptReference.findInArgument(project.root(), argument));
            }
        }
        return references;
    }
}
