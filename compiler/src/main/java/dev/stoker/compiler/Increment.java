package dev.stoker.compiler;

import dev.stoker.protocol.StokerException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** One compilation of a Java tree, starting from an earlier one. An edit that leaves a file's signatures alone compiles that file. Otherwise every file that names one of its classes follows, and every file that names one of theirs. */
final class Increment {
    private final SourceTree files;
    private final NavigableMap<String, Unit> before;
    private final Map<String, byte[]> upstream;
    private final List<String> classPath;
    private final Javac javac;
    private final Set<String> stale = new TreeSet<>();

    Increment(
            SourceTree files,
            NavigableMap<String, Unit> before,
            Map<String, byte[]> upstream,
            List<String> classPath,
            Javac javac) {
        this.javac = javac;
        this.files = files;
        this.before = before;
        this.upstream = upstream;
        this.classPath = classPath;
    }

    /** How many files {@link #run} compiled. */
    int compiled() {
        return stale.size();
    }

    NavigableMap<String, Unit> run() throws IOException {
        for (SourceTree.Source source : files.sources.values()) {
            Unit unit = before.get(source.file());
            if (unit == null || !unit.source().equals(source.digest())) {
                stale.add(source.file());
            }
        }
        NavigableMap<String, Unit> units;
        try {
            units = compileStale();
        } catch (StokerException errors) {
            // An old class of an unedited file can be the cause, as when a constant came through it.
            if (!stale.addAll(dependants(stale, before))) {
                throw errors;
            }
            units = compileStale();
        }
        Set<String> affected = dependants(changedSignatures(units), units);
        affected.addAll(duplicates(units));
        return stale.addAll(affected) ? compileStale() : units;
    }

    private NavigableMap<String, Unit> compileStale() throws IOException {
        NavigableMap<String, Unit> units = new TreeMap<>(before);
        units.keySet().retainAll(files.sources.keySet());
        units.keySet().removeAll(stale);
        if (!stale.isEmpty()) {
            Map<String, byte[]> classes = new HashMap<>(upstream);
            units.values().forEach(unit -> classes.putAll(unit.classes()));
            units.putAll(javac.compile(stale.stream().map(files.sources::get).toList(), classPath, classes));
        }
        return units;
    }

    private Set<String> changedSignatures(Map<String, Unit> units) {
        Set<String> changed = new TreeSet<>(before.keySet());
        changed.addAll(units.keySet());
        changed.removeIf(file -> {
            Unit old = before.get(file);
            Unit fresh = units.get(file);
            return old != null && fresh != null && old.signatures().equals(fresh.signatures());
        });
        return changed;
    }

    /** Code can depend on a class only by naming it, or by naming a class that depends on it. */
    private Set<String> dependants(Set<String> changed, Map<String, Unit> units) {
        Set<String> found = new TreeSet<>();
        if (changed.isEmpty() || stale.size() == files.sources.size()) {
            return found;
        }
        Map<String, Set<String>> mentions = mentions();
        Deque<String> waiting = new ArrayDeque<>(changed);
        while (!waiting.isEmpty()) {
            String file = waiting.pop();
            for (Map<String, Unit> version : List.of(before, units)) {
                Unit unit = version.get(file);
                for (String name : unit == null ? Set.<String>of() : unit.simpleNames()) {
                    mentions.getOrDefault(name, Set.of()).stream()
                            .filter(found::add)
                            .forEach(waiting::push);
                }
            }
        }
        return found;
    }

    /** For each word in the tree, the files that have it. */
    private Map<String, Set<String>> mentions() {
        Map<String, Set<String>> mentions = new HashMap<>();
        for (SourceTree.Source source : files.sources.values()) {
            String text = source.text();
            int start = 0;
            for (int end = 0; end <= text.length(); end++) {
                if (end == text.length() || !Character.isUnicodeIdentifierPart(text.charAt(end))) {
                    if (end > start) {
                        mentions.computeIfAbsent(text.substring(start, end), word -> new HashSet<>())
                                .add(source.file());
                    }
                    start = end + 1;
                }
            }
        }
        return mentions;
    }

    /** Files that define the same class. Compiled together, they get javac's error. */
    private Set<String> duplicates(Map<String, Unit> units) {
        Set<String> found = new TreeSet<>();
        Map<String, String> owners = new HashMap<>();
        units.forEach((file, unit) -> unit.classes().keySet().forEach(name -> {
            String other = owners.put(name, file);
            if (other != null) {
                found.addAll(List.of(file, other));
            }
        }));
        return found;
    }
}
