package dev.stoker.template;

import dev.stoker.project.Declarations;
import dev.stoker.project.Dependency;
import dev.stoker.protocol.FileStamp;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import dev.stoker.store.Aside;
import dev.stoker.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.jr.ob.JSON;

/** What a build file declared when it was last read, which spares a command Maven's model builder or a Python. */
final class Remembered {
    private static final String FORMAT = "1";

    private Remembered() {}

    /** Null if it was never read, or if one of its files has been saved since. */
    static @Nullable Declarations read(Path kept) throws IOException {
        if (!Files.exists(kept)) {
            return null;
        }
        List<Declarations.Entry> entries = new ArrayList<>();
        Map<String, Text> repositories = new LinkedHashMap<>();
        List<String> files = new ArrayList<>();
        for (Object each : Json.list(Files.readAllBytes(kept))) {
            List<String> row = new ArrayList<>();
            ((List<?>) each).forEach(field -> row.add(field.toString()));
            switch (row.get(0)) {
                case "format" -> {
                    if (!row.get(1).equals(FORMAT)) {
                        return null;
                    }
                }
                case "file" -> {
                    if (!FileStamp.read(Path.of(row.get(1))).equals(row.get(2))) {
                        return null;
                    }
                    files.add(row.get(1));
                }
                case "repository" -> repositories.put(row.get(4), text(row));
                default ->
                    entries.add(new Declarations.Entry(
                            Dependency.Type.valueOf(row.get(0)),
                            text(row),
                            row.subList(5, row.size()),
                            Declarations.Use.valueOf(row.get(4))));
            }
        }
        return new Declarations(entries, repositories, files);
    }

    static void write(Path kept, Declarations declared) throws IOException {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("format", FORMAT)));
        for (String file : declared.files()) {
            rows.add(List.of("file", file, FileStamp.read(Path.of(file))));
        }
        declared.repositories().forEach((id, address) -> rows.add(row("repository", address, id)));
        for (Declarations.Entry entry : declared.entries()) {
            List<String> row =
                    row(entry.type().name(), entry.source(), entry.use().name());
            row.addAll(entry.exclude());
            rows.add(row);
        }
        Aside.write(kept, JSON.std.asBytes(rows));
    }

    private static List<String> row(String kind, Text text, String detail) {
        Location place = text.location();
        return new ArrayList<>(List.of(kind, text.value(), place.file(), String.valueOf(place.line()), detail));
    }

    private static Text text(List<String> row) {
        return new Text(row.get(1), new Location(row.get(2), Integer.parseInt(row.get(3))));
    }
}
