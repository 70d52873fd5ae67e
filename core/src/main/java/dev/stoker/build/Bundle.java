package dev.stoker.build;

import dev.stoker.linkage.Linked;
import dev.stoker.linkage.Repair;
import dev.stoker.linkage.Repaired;
import dev.stoker.linkage.Shipment;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.SqlJob;
import dev.stoker.resolve.Library;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pipeline's jar in {@code dist/}: its code and its repaired libraries, and nothing that the runtime has. */
public final class Bundle {
    /** Changes with what is put into a jar. */
    private static final int FORMAT = 1;

    private final Linked linked;
    private final Repaired repaired;
    private final Cache cache;
    private final Path jar;
    private final Path properties;
    private final Path root;
    private final Path installedDriver;
    private final boolean hasRules;

    public Bundle(Project project, Pipeline pipeline, Linked linked, Cache cache, Path driverJar) {
        this.linked = linked;
        this.repaired = linked.repaired();
        this.cache = cache;
        String name = pipeline.name() + "-" + project.version();
        this.jar = project.root().resolve("dist").resolve(name + ".jar");
        this.properties = jar.resolveSibling(name + ".properties");
        this.root = project.root();
        this.installedDriver = driverJar;
        this.hasRules = !pipeline.upkeep().rules().isEmpty();
    }

    public Path jar() {
        return jar;
    }

    public Path properties() {
        return properties;
    }

    /** A further file of the pipeline, with the jar's name and this extension. */
    Path beside(String extension) {
        String name = jar.getFileName().toString();
        return jar.resolveSibling(name.substring(0, name.lastIndexOf('.') + 1) + extension);
    }

    SparkRuntime runtime() {
        return repaired.published().runtime();
    }

    /** Whether it has native code that the runtime has too, so that Spark must be told to ask the jar first. */
    public boolean mustLoadFirst() {
        return !repaired.firstOnClassPath().isEmpty();
    }

    /** Returns false if it was up to date. */
    public boolean write(String mainClass) throws IOException {
        return write(mainClass, new byte[0]);
    }

    /** The same for a script, which the driver's classes run. */
    public boolean writeSql(SqlJob job) throws IOException {
        return write(SqlJob.MAIN_CLASS, job.bytes());
    }

    /** Whether there is anything to put in it. A Python pipeline may have neither libraries nor JVM code. */
    public boolean hasClasses() {
        return hasRules
                || !linked.code().isEmpty()
                || !repaired.published().libraries().isEmpty();
    }

    /** The jar of a Python pipeline. Where there are no classes, that of an earlier build is deleted. */
    public boolean writeLibraries() throws IOException {
        return hasClasses() ? write(null, new byte[0]) : Files.deleteIfExists(jar);
    }

    private boolean write(@Nullable String mainClass, byte[] job) throws IOException {
        Path driverJar = job.length > 0 || hasRules
                ? cache.jar(
                        cache.addCopy(installedDriver).sha256(),
                        installedDriver.getFileName().toString())
                : null;
        String inputs = FORMAT
                + mainClass
                + linked.code()
                + repaired.key()
                + driverJar
                + Base64.getEncoder().encodeToString(job);
        Artifact artifact = new Artifact(root, jar, inputs);
        if (artifact.isFresh()) {
            return false;
        }
        try (MergedJar merged = new MergedJar();
                Shipment shipment = new Shipment(repaired.published(), cache)) {
            if (driverJar != null && job.length == 0) {
                merged.addAll(
                        driverJar,
                        name -> name.matches(
                                "dev/stoker/driver/(rules|functions)/.*|META-INF/services/.*ExtensionsProvider"));
            } else if (driverJar != null) {
                merged.add(SqlJob.RESOURCE, job);
                merged.addAll(driverJar, name -> !name.startsWith("dev/stoker/compiler/"));
            }
            addCode(merged, linked.code(), shipment);
            addLibraries(merged, repaired, shipment);
            artifact.write(aside -> merged.write(aside, mainClass));
        }
        return true;
    }

    static void addCode(MergedJar merged, List<String> jars, Shipment shipment) throws IOException {
        for (String code : jars) {
            merged.addAll(Path.of(code), name -> !name.startsWith("META-INF/stoker/") && !shipment.shadows(name));
        }
    }

    static void addLibraries(MergedJar merged, Repaired repaired, Shipment shipment) throws IOException {
        for (Library library : repaired.environment().libraries()) {
            boolean first = repaired.is(library.coordinates(), Repair.Kind.LOADED_FIRST);
            merged.addAll(
                    library.file(), name -> !name.startsWith(SharedFiles.FOLDER) && (first || !shipment.shadows(name)));
        }
    }
}
