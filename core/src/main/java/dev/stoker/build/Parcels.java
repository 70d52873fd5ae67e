package dev.stoker.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stoker.linkage.Linked;
import dev.stoker.linkage.Repaired;
import dev.stoker.linkage.Shipment;
import dev.stoker.protocol.SqlJob;
import dev.stoker.protocol.cluster.Parcel;
import dev.stoker.report.Amounts;
import dev.stoker.report.Reporter;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import dev.stoker.store.Resource;
import dev.stoker.store.Sha256;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/** Packs what a cluster's nodes need, into the cache. What changes often is kept apart from what is large. */
public final class Parcels {

    /** Changes with what is put into a parcel. */
    private static final int FORMAT = 1;

    private final Cache cache;
    private final Reporter reporter;

    public Parcels(Cache cache, Reporter reporter) {
        this.cache = cache;
        this.reporter = reporter;
    }

    /** A jar of the code and one of the libraries. Executors take jars in no fixed order, so no two may share a file. */
    public List<Parcel> jars(Linked linked) throws IOException {
        Repaired repaired = linked.repaired();
        if (repaired.environment().libraries().isEmpty()) {
            return List.of(jar("code", repaired, linked.code(), false));
        }
        Parcel libraries = jar("libraries", repaired, List.of(), true);
        Parcel code = jar("code", repaired, linked.code(), false);
        return overlap(code, libraries)
                ? List.of(jar("code", repaired, linked.code(), true))
                : List.of(code, libraries);
    }

    /** The main jar of spark-submit for a script, which the classes of Stoker's own jar run. */
    public Parcel script(SqlJob job) throws IOException {
        byte[] bytes = job.bytes();
        return pack(Parcel.Kind.JAR, "script.jar", Base64.getEncoder().encodeToString(bytes), aside -> {
            try (MergedJar merged = new MergedJar()) {
                merged.add(SqlJob.RESOURCE, bytes);
                merged.write(aside, SqlJob.MAIN_CLASS);
            }
        });
    }

    public Parcel modules(PythonFiles sources) throws IOException {
        StringBuilder inputs = new StringBuilder();
        for (Map.Entry<String, Path> file : sources.files.entrySet()) {
            inputs.append(file.getKey()).append('\0').append(Sha256.of(file.getValue()));
        }
        for (Path secret : sources.secrets) {
            reporter.warn(
                    secret.getFileName() + " looks like a secret, so it stays here; list it under `files` to send it");
        }
        return pack(
                Parcel.Kind.PYTHON_MODULES,
                "modules.tar.gz",
                inputs.toString(),
                aside -> archive(aside, sources.files, Map.of()));
    }

    /** The same modules for {@code --py-files}, which is how plain spark-submit gives them to a driver. */
    public Parcel zipOf(Parcel modules, PythonFiles sources) throws IOException {
        return pack(Parcel.Kind.FILE, "modules.zip", modules.key(), aside -> {
            try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(aside))) {
                for (Map.Entry<String, Path> file : sources.files.entrySet()) {
                    zip.putNextEntry(new ZipEntry(file.getKey()));
                    Files.copy(file.getValue(), zip);
                }
            }
        });
    }

    /** {@code folders} are those of the cache with installed packages, which never change. */
    public Parcel packages(String python, List<Path> folders) throws IOException {
        Map<String, String> scripts = Map.of(
                "bin/python", Resource.text(Parcels.class, "python.sh").replace("PYTHON_VERSION", python),
                "start/sitecustomize.py", Resource.text(Parcels.class, "sitecustomize.py"));
        return pack(
                Parcel.Kind.PYTHON_PACKAGES, "python.tar.gz", folders.toString() + new TreeMap<>(scripts), aside -> {
                    reporter.status("Packing", "the Python environment");
                    Map<String, Path> files = new TreeMap<>();
                    for (Path folder : folders) {
                        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
                            all.filter(Files::isRegularFile)
                                    .forEach(file -> files.put("site-packages/" + folder.relativize(file), file));
                        }
                    }
                    files.keySet()
                            .removeIf(name -> name.matches("site-packages/(pyspark\\.pth|_virtualenv\\..*|\\.lock)"));
                    archive(aside, files, scripts);
                });
    }

    private Parcel jar(String name, Repaired repaired, List<String> code, boolean withLibraries) throws IOException {
        return pack(Parcel.Kind.JAR, "stoker-" + name + ".jar", code + repaired.key() + withLibraries, aside -> {
            if (withLibraries) {
                reporter.status(
                        "Packing",
                        Amounts.count(repaired.environment().libraries().size(), "jar") + " of libraries");
            }
            try (MergedJar merged = new MergedJar();
                    Shipment shipment = new Shipment(repaired.published(), cache)) {
                Bundle.addCode(merged, code, shipment);
                if (withLibraries) {
                    Bundle.addLibraries(merged, repaired, shipment);
                }
                merged.write(aside, null);
            }
        });
    }

    /** Service files aside, which are read from every jar. */
    private static boolean overlap(Parcel small, Parcel large) throws IOException {
        try (ZipFile one = new ZipFile(small.file());
                ZipFile other = new ZipFile(large.file())) {
            return one.stream()
                    .anyMatch(entry -> !entry.isDirectory()
                            && !entry.getName().matches("META-INF/(MANIFEST\\.MF|services/.*)")
                            && other.getEntry(entry.getName()) != null);
        }
    }

    private Parcel pack(Parcel.Kind kind, String name, String inputs, Aside.Writer writer) throws IOException {
        String key = Sha256.of(FORMAT + name + inputs).substring(0, 32);
        Path file = cache.entry("parcels-v1", key).resolve(name);
        if (!Files.exists(file)) {
            Aside.create(file, writer);
        }
        return new Parcel(kind, file.toString(), key);
    }

    /** Files keep their times, by which Python knows its bytecode to be current. */
    private static void archive(Path target, Map<String, Path> files, Map<String, String> scripts) throws IOException {
        GzipParameters fast = new GzipParameters();
        fast.setCompressionLevel(Deflater.BEST_SPEED);
        fast.setBufferSize(1 << 16);
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(
                new BufferedOutputStream(new GzipCompressorOutputStream(Files.newOutputStream(target), fast), 1 << 16),
                UTF_8.name())) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
            for (Map.Entry<String, String> script : scripts.entrySet()) {
                byte[] bytes = script.getValue().getBytes(UTF_8);
                tar.putArchiveEntry(entry(script.getKey(), bytes.length, true));
                tar.write(bytes);
                tar.closeArchiveEntry();
            }
            for (Map.Entry<String, Path> file : files.entrySet()) {
                Path path = file.getValue();
                TarArchiveEntry entry = entry(file.getKey(), Files.size(path), Files.isExecutable(path));
                entry.setModTime(Files.getLastModifiedTime(path));
                tar.putArchiveEntry(entry);
                Files.copy(path, tar);
                tar.closeArchiveEntry();
            }
        }
    }

    private static TarArchiveEntry entry(String name, long size, boolean executable) {
        TarArchiveEntry entry = new TarArchiveEntry(name);
        entry.setSize(size);
        entry.setMode(executable ? 0100755 : 0100644);
        return entry;
    }
}
