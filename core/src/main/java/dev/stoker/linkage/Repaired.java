package dev.stoker.linkage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stoker.maven.Jar;
import dev.stoker.resolve.Environment;
import dev.stoker.resolve.Library;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** An environment with its conflicts settled. It is stored as rows of a tag and its fields. */
public final class Repaired {
    /** A library's coordinates, and its relocated jar from the folder of the stored file. */
    static final String JAR = "jar";
    /** A library's coordinates, and a group that it takes from the runtime. */
    static final String KEEPS = "keeps";
    /** A group that nobody has a second copy of. */
    static final String SHARED = "shared";
    /** The key of a runtime's jar whose classes the user's code gets from a library. */
    static final String SUPERSEDED = "superseded";

    static final String REPAIR = "repair";
    static final String FLAW = "flaw";

    private final Environment published;
    private final Path file;
    private final List<List<String>> rows;

    Repaired(Environment published, Path file, List<List<String>> rows) {
        this.published = published;
        this.file = file;
        this.rows = rows;
    }

    /** Null if it was never stored, or one of its jars has been deleted. */
    static @Nullable Repaired read(Environment published, Path file) throws IOException {
        if (!Stored.exists(file)) {
            return null;
        }
        List<List<String>> rows = new ArrayList<>();
        for (String line : Files.readString(file).split("\n")) {
            rows.add(List.of(line.split("\t", -1)));
        }
        Repaired repaired = new Repaired(published, file, rows);
        for (Library library : repaired.environment().libraries()) {
            if (!Stored.exists(library.file())) {
                return null;
            }
            Cache.used(library.file().resolveSibling(""));
        }
        return repaired.relocates() && !Stored.exists(repaired.beside("names")) ? null : repaired;
    }

    void write(Relocation relocation) throws IOException {
        Stored.write(beside("names"), String.join("\n", relocation.lines()).getBytes(UTF_8));
        StringBuilder text = new StringBuilder("runtime\t" + published.runtime().id());
        rows.forEach(row -> text.append('\n').append(String.join("\t", row)));
        Stored.write(file, text.toString().getBytes(UTF_8));
    }

    /** The environment to run in: the same libraries, some of them in relocated jars. */
    public Environment environment() {
        Map<String, Path> relocated = new HashMap<>();
        for (List<String> row : rows(JAR)) {
            relocated.put(row.get(1), file.resolveSibling(row.get(2)).normalize());
        }
        List<Library> libraries = new ArrayList<>();
        for (Library library : published.libraries()) {
            libraries.add(library.withFile(relocated.getOrDefault(library.coordinates(), library.file())));
        }
        return new Environment(published.runtime(), published.sparkHome(), libraries, published.dependencies());
    }

    public List<Repair> repairs() {
        List<Repair> repairs = new ArrayList<>();
        for (List<String> row : rows(REPAIR)) {
            repairs.add(new Repair(row.get(1), Repair.Kind.valueOf(row.get(2)), row.get(3)));
        }
        return repairs;
    }

    /** Whether this was done to the library with these coordinates. */
    public boolean is(String coordinates, Repair.Kind kind) {
        for (List<String> row : rows(REPAIR)) {
            if (row.get(1).equals(coordinates) && row.get(2).equals(kind.name())) {
                return true;
            }
        }
        return false;
    }

    /** The jars that go ahead of the runtime's. */
    public List<String> firstOnClassPath() {
        List<String> first = new ArrayList<>();
        for (Library library : published.libraries()) {
            if (is(library.coordinates(), Repair.Kind.LOADED_FIRST)) {
                first.add(library.file().toString());
            }
        }
        return first;
    }

    /** What the user's code is compiled against: the published jars, with the winning copy of each class first. */
    public List<String> compilePath() {
        Set<String> superseded = column(SUPERSEDED);
        List<String> path = firstOnClassPath();
        List<String> last = new ArrayList<>();
        List<String> shipped = published.sparkJars();
        List<Jar> jars = published.runtime().jars();
        for (int index = 0; index < jars.size(); index++) {
            boolean loses = !superseded.isEmpty()
                    && superseded.contains(jars.get(index).coordinates().key());
            (loses ? last : path).add(shipped.get(index));
        }
        for (Library library : published.libraries()) {
            path.add(library.file().toString());
        }
        path.addAll(last);
        return path;
    }

    /** Whether some library is wrong as a whole, as one for another Java or Scala is. */
    public boolean hasFlaws() {
        return !rows(FLAW).isEmpty();
    }

    /** The environment as it was resolved. */
    public Environment published() {
        return published;
    }

    /** Stands for the runtime, the libraries and their repairs. */
    public String key() {
        return file.getFileName().toString();
    }

    Path beside(String extension) {
        return file.resolveSibling(key() + '.' + extension);
    }

    public boolean relocates() {
        return !rows(JAR).isEmpty();
    }

    Relocation relocation() throws IOException {
        return Relocation.parse(Files.readAllLines(beside("names")));
    }

    Set<String> shared() {
        return column(SHARED);
    }

    Set<String> keptBy(Library library) {
        Set<String> groups = new TreeSet<>();
        for (List<String> row : rows(KEEPS)) {
            if (row.get(1).equals(library.coordinates())) {
                groups.add(row.get(2));
            }
        }
        return groups;
    }

    List<Flaw> flaws() {
        List<Flaw> flaws = new ArrayList<>();
        for (List<String> row : rows(FLAW)) {
            flaws.add(new Flaw(row.get(1), LinkError.valueOf(row.get(2)), row.get(3), row.get(4)));
        }
        return flaws;
    }

    private Set<String> column(String tag) {
        Set<String> values = new TreeSet<>();
        for (List<String> row : rows(tag)) {
            values.add(row.get(1));
        }
        return values;
    }

    private List<List<String>> rows(String tag) {
        List<List<String>> tagged = new ArrayList<>();
        for (List<String> row : rows) {
            if (row.get(0).equals(tag)) {
                tagged.add(row);
            }
        }
        return tagged;
    }
}
