package dev.stoker.driver.sql.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The stored form of journals and receipts: a version line, then a key and its URL-encoded values on each line. */
final class Ledger {
    private static final String VERSION = "stoker 1";

    private final List<List<String>> lines = new ArrayList<>();

    Ledger add(String... keyAndValues) {
        lines.add(List.of(keyAndValues));
        return this;
    }

    /** The first value of each line with this key. */
    List<String> values(String key) {
        return lines.stream()
                .filter(line -> line.get(0).equals(key))
                .map(line -> line.get(1))
                .toList();
    }

    /** The two values of each line with this key. */
    Map<String, String> pairs(String key) {
        Map<String, String> pairs = new TreeMap<>();
        lines.stream().filter(line -> line.get(0).equals(key)).forEach(line -> pairs.put(line.get(1), line.get(2)));
        return pairs;
    }

    static Ledger read(FileSystem fileSystem, Path path) throws IOException {
        try (InputStream in = fileSystem.open(path)) {
            return parse(new String(in.readAllBytes(), StandardCharsets.UTF_8), Locations.shown(path));
        }
    }

    static Ledger parse(String text, String fileName) throws IOException {
        if (!text.startsWith(VERSION + "\n")) {
            throw new IOException(fileName + " is damaged, or a newer Stoker wrote it");
        }
        Ledger ledger = new Ledger();
        text.lines()
                .skip(1)
                .forEach(line -> ledger.lines.add(Arrays.stream(line.split(" ", -1))
                        .map(word -> URLDecoder.decode(word, StandardCharsets.UTF_8))
                        .toList()));
        return ledger;
    }

    String format() {
        StringBuilder text = new StringBuilder(VERSION + "\n");
        for (List<String> line : lines) {
            text.append(line.stream()
                    .map(word -> URLEncoder.encode(word, StandardCharsets.UTF_8))
                    .collect(Collectors.joining(" ", "", "\n")));
        }
        return text.toString();
    }

    void write(FileSystem fileSystem, Path path) throws IOException {
        try (OutputStream out = fileSystem.create(path, true)) {
            out.write(format().getBytes(StandardCharsets.UTF_8));
        }
    }
}
