package dev.stoker.shuffle;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.ning.compress.lzf.LZFInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jpountz.lz4.LZ4BlockInputStream;
import org.xerial.snappy.SnappyInputStream;

/** The files of one application's event log, in order: one, or the parts of a rolled log. */
record LogFiles(List<Path> parts) {
    private static final String PART = "events_";

    /** {@code place} is a log, the folder of a rolled one, or a folder of either. */
    static List<LogFiles> in(Path place) throws IOException {
        if (!Files.isDirectory(place)) {
            return List.of(new LogFiles(List.of(place)));
        }
        List<Path> entries = entries(place);
        LogFiles rolled = rolled(entries);
        if (!rolled.parts.isEmpty()) {
            return List.of(rolled);
        }
        List<LogFiles> logs = new ArrayList<>();
        for (Path entry : entries) {
            LogFiles log = Files.isDirectory(entry) ? rolled(entries(entry)) : new LogFiles(List.of(entry));
            if (!log.parts.isEmpty()) {
                logs.add(log);
            }
        }
        return logs;
    }

    /** Whether parts are missing, or Spark's compaction has dropped the events of finished jobs. */
    boolean hasGaps() {
        Path last = parts.getLast();
        return name(parts.get(0)).endsWith(".compact") || (parts.size() > 1 && index(last) != parts.size());
    }

    /** Spark names the codec in the file's extension. */
    static InputStream open(Path part) throws IOException {
        String name = name(part).replace(".inprogress", "").replace(".compact", "");
        String extension = name.substring(name.lastIndexOf('.') + 1);
        InputStream file = Files.newInputStream(part);
        try {
            return List.of("lz4", "lzf", "snappy", "zstd").contains(extension) ? Codecs.open(extension, file) : file;
        } catch (IOException damaged) {
            file.close();
            throw damaged;
        }
    }

    /** A class of its own, so that reading a plain log loads no codec. */
    private static final class Codecs {
        static InputStream open(String codec, InputStream file) throws IOException {
            InputStream buffered = new BufferedInputStream(file, 1 << 16);
            return switch (codec) {
                case "lz4" ->
                    LZ4BlockInputStream.newBuilder().withStopOnEmptyBlock(false).build(buffered);
                case "lzf" -> new LZFInputStream(buffered);
                case "snappy" -> new SnappyInputStream(buffered);
                default -> new ZstdInputStreamNoFinalizer(buffered).setContinuous(true);
            };
        }
    }

    private static LogFiles rolled(List<Path> entries) {
        Map<Long, Path> parts = new TreeMap<>();
        long start = 0;
        for (Path entry : entries) {
            long index = index(entry);
            if (index > 0) {
                // Of a part and its compacted form, the latter sorts last. It stands for all the parts before it.
                parts.put(index, entry);
                start = name(entry).endsWith(".compact") ? Math.max(start, index) : start;
            }
        }
        List<Path> kept = new ArrayList<>();
        for (Path part : parts.values()) {
            if (index(part) >= start) {
                kept.add(part);
            }
        }
        return new LogFiles(kept);
    }

    private static long index(Path file) {
        String name = name(file);
        return name.startsWith(PART) && name.matches(PART + "\\d{1,18}_.*") ? Long.parseLong(name.split("_", 3)[1]) : 0;
    }

    private static List<Path> entries(Path folder) throws IOException {
        String[] names = folder.toFile().list();
        if (names == null) {
            throw new IOException("cannot list " + folder);
        }
        Arrays.sort(names);
        List<Path> entries = new ArrayList<>();
        for (String name : names) {
            if (!name.startsWith(".")) {
                entries.add(folder.resolve(name));
            }
        }
        return entries;
    }

    private static String name(Path file) {
        return String.valueOf(file.getFileName());
    }
}
