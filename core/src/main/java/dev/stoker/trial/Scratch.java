package dev.stoker.trial;

import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Lease;
import dev.stoker.store.Aside;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The folder in which a trial's runs write. It holds the user's data, so it goes with the command, however that ends. */
public final class Scratch implements Closeable {
    /** Its input ends when this process does. The driver may go on writing for the seconds that it takes to stop. */
    private static final String WATCH =
            "trap '' HUP INT TERM; read -r done; rm -rf -- \"$0\"; [ -n \"$done\" ] || { sleep 10; rm -rf -- \"$0\"; }";

    private static final List<String> FILE_FORMATS =
            List.of("csv", "tsv", "json", "jsonl", "ndjson", "orc", "avro", "xml", "text", "txt");

    private final Path folder;
    private final Lease lease;
    private final Process watcher;
    private int runs;

    public Scratch(Path root) throws IOException {
        Path all = Files.createDirectories(StateFolder.create(root).resolve("scratch"));
        Lease turn = Lease.acquire(all.resolveSibling("scratch.lease"), () -> {});
        try (turn;
                Stream<Path> others = Files.list(all)) {
            // After a power cut nobody has deleted them.
            for (Path other : others.toList()) {
                if (!Lease.isHeld(other.resolve("lease"))) {
                    Aside.delete(other);
                }
            }
            folder = Files.createTempDirectory(all, "");
            lease = Objects.requireNonNull(Lease.tryAcquire(folder.resolve("lease")));
        }
        watcher = new ProcessBuilder("/bin/sh", "-c", WATCH, folder.toString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    /** An empty folder for one run. */
    public Path next() throws IOException {
        return Files.createDirectory(folder.resolve("run-" + ++runs));
    }

    /**
     * An output of a run in {@code space}. It keeps its name, which may tell its format. Stoker writes a SQL pipeline's
     * outputs itself, so what would go to a table or a connector can go to Parquet files.
     */
    public static Data redirect(Data output, String space, int number, boolean isSql) {
        String name =
                output.address().replaceFirst("/+$", "").replaceFirst(".*/", "").replaceAll("[^\\w.-]", "_");
        String format = output.format();
        boolean files = output.kind() == Data.Kind.PATH && (!isSql || format == null || FILE_FORMATS.contains(format));
        return new Data(
                output.name(),
                Data.Kind.PATH,
                space + "/output-" + number + "/" + (files ? "trial-" + name : "rows"),
                files ? format : "parquet",
                files ? output.options() : Map.of(),
                null,
                files ? output.partitionBy() : List.of(),
                Data.Mode.REPLACE,
                output.location());
    }

    @Override
    public void close() throws IOException {
        try (lease;
                var input = watcher.getOutputStream()) {
            Aside.delete(folder);
            input.write("done\n".getBytes(StandardCharsets.UTF_8));
        }
    }
}
