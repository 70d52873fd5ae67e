package dev.stoker.launch;

import dev.stoker.linkage.JarEntries;
import dev.stoker.resolve.Library;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Picks the libraries that a driver loads once: plug-ins of Spark, Hadoop and JDBC, native code, and all that those
 * need. They register themselves outside their class loader, so a second copy fails or leaks. Every other library is
 * loaded anew for each run, and so starts with its static fields as they are in a new JVM.
 */
final class Residents {
    private static final List<String> PLUG_INS = List.of(
            "org/apache/spark/",
            "org/apache/hadoop/",
            "META-INF/services/org.apache.spark.",
            "META-INF/services/org.apache.hadoop.",
            "META-INF/services/java.sql.Driver");

    private Residents() {}

    /** Their files, in class-path order. */
    static List<String> among(List<Library> libraries) throws IOException {
        Deque<Library> waiting = new ArrayDeque<>();
        Map<String, Set<String>> packages = new HashMap<>();
        for (Library library : libraries) {
            Set<String> own = new HashSet<>();
            boolean stays = false;
            try (ZipFile jar = new ZipFile(library.file().toFile())) {
                for (ZipEntry entry : Collections.list(jar.entries())) {
                    String name = entry.getName();
                    stays = stays || isPlugIn(name) || JarEntries.isNative(name);
                    if (name.endsWith(".class") && !name.endsWith("-info.class")) {
                        own.add(name.substring(0, name.lastIndexOf('/') + 1));
                    }
                }
            }
            packages.put(library.coordinates(), own);
            if (stays) {
                waiting.add(library);
            }
        }
        Set<String> resident = new HashSet<>();
        while (!waiting.isEmpty()) {
            Library library = waiting.pop();
            if (resident.add(library.coordinates())) {
                for (Library other : libraries) {
                    // Native code is often published apart from the classes that load it, under a classifier.
                    if (library.needs().contains(other.coordinates())
                            || library.coordinates().startsWith(other.coordinates() + ":")
                            // Package access does not reach from one class loader into another.
                            || !Collections.disjoint(
                                    packages.get(library.coordinates()), packages.get(other.coordinates()))) {
                        waiting.add(other);
                    }
                }
            }
        }
        List<String> files = new ArrayList<>();
        for (Library library : libraries) {
            if (resident.contains(library.coordinates())) {
                files.add(library.file().toString());
            }
        }
        return files;
    }

    private static boolean isPlugIn(String entry) {
        return PLUG_INS.stream().anyMatch(entry::startsWith);
    }
}
