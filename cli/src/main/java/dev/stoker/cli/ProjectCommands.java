package dev.stoker.cli;

import dev.stoker.ops.Init;
import dev.stoker.ops.Sync;
import dev.stoker.ops.Templates;
import dev.stoker.project.Language;
import dev.stoker.protocol.ExitStatus;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.commons.cli.Option;

/** {@code init}, {@code lock}, {@code sync} and {@code template}. */
final class ProjectCommands {
    private static final Option LANGUAGE =
            Command.value("language", "L", "The first pipeline's language: sql (the default), java, scala or python");
    private static final Option NAME = Command.value("name", "NAME", "The project's name; otherwise the folder's");
    private static final Option RUNTIME = Command.value("runtime", "R", "The project's runtime; otherwise the newest");

    private static final Option ADOPT = Command.flag(
            "adopt",
            "Instead, move the dependencies of build files that you wrote or edited into the manifest, and generate those files");

    static final List<Command> ALL = List.of(
            new Command(
                    "init",
                    "[DIR]",
                    "Start a project with one pipeline",
                    List.of(LANGUAGE, NAME, RUNTIME),
                    ProjectCommands::init),
            new Command("lock", "", "Resolve the dependencies and write stoker.lock", List.of(), ProjectCommands::lock),
            new Command("sync", "", "Fetch all that the lock names, runtimes too", List.of(), ProjectCommands::sync),
            new Command(
                    "template",
                    "[pom.xml|setup.py]",
                    "Copy the default templates of build files into templates/, to edit",
                    List.of(ADOPT),
                    ProjectCommands::template));

    private ProjectCommands() {}

    private static ExitStatus init(Invocation invocation) throws IOException {
        String typed = Objects.requireNonNullElse(invocation.value(LANGUAGE), Language.SQL.id());
        Language language = Arrays.stream(Language.values())
                .filter(known -> known.id().equalsIgnoreCase(typed))
                .findFirst()
                .orElseThrow(() -> Invocation.usage(
                        "this release of Stoker has no language `" + typed + "`",
                        "use one of "
                                + Arrays.stream(Language.values())
                                        .map(Language::id)
                                        .toList()));
        Init.in(
                invocation.workspaceAnywhere(),
                invocation
                        .directory()
                        .resolve(Objects.requireNonNullElse(invocation.operand(0), ""))
                        .normalize(),
                language,
                invocation.value(NAME),
                invocation.value(RUNTIME));
        return invocation.done();
    }

    private static ExitStatus template(Invocation invocation) throws IOException {
        if (invocation.has(ADOPT)) {
            Templates.takeOver(invocation.workspace());
        } else {
            Templates.copy(invocation.workspace(), invocation.operand(0));
        }
        return invocation.done();
    }

    private static ExitStatus lock(Invocation invocation) throws IOException {
        Sync.lock(invocation.workspace());
        invocation.shell().status("Finished", "stoker.lock is up to date");
        return invocation.done();
    }

    private static ExitStatus sync(Invocation invocation) throws IOException {
        Sync.fetch(invocation.workspace());
        invocation.shell().status("Finished", "the cache has all that stoker.lock names");
        return invocation.done();
    }
}
