package dev.stoker.resolve;

import dev.stoker.maven.Jar;
import dev.stoker.project.Lock;
import dev.stoker.runtime.SparkRuntime;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The jars that a pipeline runs with, all on disk.
 *
 * @param libraries in class-path order
 * @param dependencies the manifest's, each with the library or the runtime's jar that answers it
 */
public record Environment(SparkRuntime runtime, Path sparkHome, List<Library> libraries, List<Lock.Root> dependencies) {

    /** The files of the runtime's jars, always in one order. */
    public List<String> sparkJars() {
        List<String> files = new ArrayList<>();
        for (Jar jar : runtime.jars()) {
            files.add(sparkHome + "/jars/" + jar.fileName());
        }
        return files;
    }
}
