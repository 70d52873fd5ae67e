package dev.stoker.project;

import dev.stoker.protocol.Data;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import java.util.ArrayList;
import java.util.List;

/**
 * One {@code [pipelines.x]} table, with its placeholders still unfilled.
 *
 * @param runtime its own, or else the project's
 * @param dependencies those of pipeline scope alone
 * @param devDependencies those that its own build file declares for tests
 * @param secrets names of environment variables
 * @param accept names of linkage findings that are not to stop it
 * @param manual whether it runs only when named
 */
public record Pipeline(
        String name,
        Language language,
        Text main,
        Text runtime,
        List<Text> args,
        List<Text> sources,
        List<Text> files,
        List<Data> inputs,
        List<Data> outputs,
        List<Dependency> dependencies,
        List<Dependency> devDependencies,
        Settings settings,
        List<Text> secrets,
        List<Text> after,
        List<Text> accept,
        boolean hive,
        boolean manual,
        Upkeep upkeep,
        Location location) {

    /** One with nothing of its own, for what Stoker does with the project's code or settings alone. */
    public static Pipeline bare(String name, Language language, Text runtime, List<Text> accept, Location location) {
        return new Pipeline(
                name,
                language,
                new Text("", location),
                runtime,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                Settings.NONE,
                List.of(),
                List.of(),
                accept,
                false,
                false,
                Upkeep.NONE,
                location);
    }

    /** This pipeline with a dependency of its own, which wins over any other of that name. */
    public Pipeline with(Dependency dependency) {
        return with(List.of(dependency), devDependencies);
    }

    /** The same for several, and with other dependencies for its tests. */
    public Pipeline with(List<Dependency> added, List<Dependency> forTests) {
        List<Dependency> more = new ArrayList<>(dependencies);
        for (Dependency dependency : added) {
            more.removeIf(present -> present.name().equals(dependency.name()));
            more.add(dependency);
        }
        return with(outputs, more, forTests);
    }

    /** This pipeline writing elsewhere. */
    public Pipeline writing(List<Data> others) {
        return with(others, dependencies, devDependencies);
    }

    private Pipeline with(List<Data> written, List<Dependency> forRuns, List<Dependency> forTests) {
        return new Pipeline(
                name, language, main, runtime, args, sources, files, inputs, written, forRuns, forTests, settings,
                secrets, after, accept, hive, manual, upkeep, location);
    }
}
