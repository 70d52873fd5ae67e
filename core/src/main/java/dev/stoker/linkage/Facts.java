package dev.stoker.linkage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * What a {@link Walk} has been through, by subject. Stored after a walk that found nothing, it lets the next one do only
 * what an edit adds. Most facts are in a large file that is seldom written, and the recent ones in a small file that names
 * it. Only the subjects that are asked for are read.
 */
final class Facts {
    private static final String FILE = "facts";
    private static final String STAMP = "@stamp";
    private static final String OLDER = "@older";
    private static final int MOST_RECENT_BYTES = 200_000;

    private final Lines older;
    private final Lines recent;
    private final Map<String, Map<String, Integer>> subjects = new HashMap<>();
    private final List<String> added = new ArrayList<>();

    private Facts(Lines older, Lines recent) {
        this.older = older;
        this.recent = recent;
    }

    static Facts none() {
        return new Facts(Lines.EMPTY, Lines.EMPTY);
    }

    static Facts read(Path folder) throws IOException {
        try {
            Lines recent = Lines.read(folder.resolve(FILE));
            List<String> names = recent.get(OLDER);
            Lines older = names.isEmpty() ? Lines.EMPTY : Lines.read(folder.resolve(names.get(0)));
            return names.isEmpty() || older.size() > 0 ? new Facts(older, recent) : none();
        } catch (NoSuchFileException neverWrittenOrJustReplaced) {
            return none();
        }
    }

    /** Says what the facts were found for. */
    List<String> stamp() {
        return recent.get(STAMP);
    }

    /** The items of a subject, each with its doubts. */
    Map<String, Integer> of(String subject) {
        Map<String, Integer> items = subjects.get(subject);
        if (items == null) {
            items = new LinkedHashMap<>();
            if (recent.size() > 0) {
                parse(older.get(subject), items);
                parse(recent.get(subject), items);
            }
            subjects.put(subject, items);
        }
        return items;
    }

    private static void parse(List<String> lines, Map<String, Integer> items) {
        for (String line : lines) {
            int tab = line.lastIndexOf('\t');
            int doubts = Integer.parseInt(line, tab + 1, line.length(), 10);
            String item = line.substring(0, tab);
            items.put(item, Math.min(doubts, items.getOrDefault(item, doubts)));
        }
    }

    /** Notes a fact with its {@link Odds}, and returns whether it is new or surer than it was. */
    boolean raise(String subject, String item, int doubts) {
        Map<String, Integer> items = of(subject);
        Integer known = items.get(item);
        if (known != null && known <= doubts) {
            return false;
        }
        items.put(item, doubts);
        added.add(subject + '\t' + item + '\t' + doubts);
        return true;
    }

    void write(Path folder, List<String> stamp) throws IOException {
        List<String> head = new ArrayList<>();
        for (String line : stamp) {
            head.add(STAMP + '\t' + line);
        }
        Lines all = recent.without(STAMP).with(added);
        boolean large = all.size() > MOST_RECENT_BYTES;
        String name = FILE + '-' + Long.toHexString(ThreadLocalRandom.current().nextLong());
        if (large) {
            (older.size() == 0 ? all : older.with(all.without(OLDER).all())).write(folder.resolve(name));
            head.add(OLDER + '\t' + name);
        }
        (large ? Lines.EMPTY : all).with(head).write(folder.resolve(FILE));
        String[] files = large ? folder.toFile().list() : null;
        for (String file : files == null ? new String[0] : files) {
            if (file.startsWith(FILE + '-') && !file.equals(name)) {
                Files.deleteIfExists(folder.resolve(file));
            }
        }
    }
}
