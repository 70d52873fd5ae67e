package dev.stoker.testing;

import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Lease;
import dev.stoker.report.Reporter;
import dev.stoker.store.Aside;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** {@code .stoker/tests/<pipeline>}: all that the latest run of a pipeline's tests has left. */
public record TestFolder(Path root, String pipeline) {
    public Path path() {
        return StateFolder.of(root).resolve("tests").resolve(pipeline);
    }

    /** JUnit XML. */
    public Path reports() {
        return path().resolve("reports");
    }

    public Path log() {
        return path().resolve("spark.log");
    }

    /** Maven's build directory, which has the classes whether or not Maven runs. */
    Path target() {
        return path().resolve("target");
    }

    Path classes() {
        return target().resolve("classes");
    }

    Path testClasses() {
        return target().resolve("test-classes");
    }

    /** As the user is told of it, and as a program in the project's root finds it. */
    public String name(Path file) {
        return root.relativize(file).toString();
    }

    /** Waits for any other command that uses it, and deletes what could be taken for a result of this one. */
    public Lease claim(Reporter reporter) throws IOException {
        StateFolder.create(root);
        Lease lease = Lease.acquire(
                Files.createDirectories(path()).resolve("lease"),
                () -> reporter.status("Waiting", "for another command that tests " + pipeline));
        try {
            for (Path old : List.of(reports(), log(), target())) {
                Aside.delete(old);
            }
            Files.createDirectories(reports());
            return lease;
        } catch (IOException failure) {
            lease.close();
            throw failure;
        }
    }

    /** {@code conf} with a warehouse and a metastore that start empty, so that no test can replace a real table. */
    public Map<String, String> isolate(Map<String, String> conf) {
        Map<String, String> isolated = new TreeMap<>(conf);
        isolated.putIfAbsent(
                "spark.sql.warehouse.dir", target().resolve("warehouse").toString());
        // Derby seeks metastore_db here. Its address in conf would cost tests without Hive their warm driver.
        isolated.put("derby.system.home", target().resolve("derby").toString());
        isolated.put("derby.stream.error.file", "derby.log");
        return isolated;
    }

    /**
     * Tests hand the paths of their resources to Spark, so these must be files.
     *
     * @param jars that of the tests, then the pipeline's
     * @return the folders that stand for them on the class path
     */
    public List<String> unpack(List<String> jars) throws IOException {
        Files.createDirectories(classes());
        for (int index = 0; index < jars.size(); index++) {
            unpack(jars.get(index), index == 0 ? testClasses() : classes());
        }
        return List.of(testClasses().toString(), classes().toString());
    }

    private void unpack(String jar, Path usual) throws IOException {
        try (ZipFile zip = new ZipFile(jar)) {
            // What Stoker generates for [functions] is not the user's to cover with tests.
            Path folder = zip.getEntry("dev/stoker/driver/functions/FunctionSet.class") == null ? usual : testClasses();
            for (ZipEntry entry : Collections.list(zip.entries())) {
                Path file = folder.resolve(entry.getName()).normalize();
                boolean taken = Files.exists(file);
                // A run reads the service files of every jar, and of any other file the first.
                if (entry.isDirectory()
                        || !file.startsWith(folder)
                        || (taken && !entry.getName().startsWith("META-INF/services/"))) {
                    continue;
                }
                Files.createDirectories(file.getParent());
                try (InputStream content = zip.getInputStream(entry);
                        OutputStream out =
                                Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
                    if (taken) {
                        out.write('\n');
                    }
                    content.transferTo(out);
                }
            }
        }
    }
}
