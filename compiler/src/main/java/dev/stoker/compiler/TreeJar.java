package dev.stoker.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * The jar of a compiled tree. It never changes once written, so a run can use it while the tree is compiled again. It
 * carries an index of which file gave which classes, from which the next compilation starts.
 *
 * @param basis the digest of all that the tree was compiled against
 * @param units by source file
 */
record TreeJar(String basis, NavigableMap<String, Unit> units) {
    private static final String INDEX = "META-INF/stoker/sources";

    /** Changes when code that is compiled against this tree may compile differently. */
    String signatures() {
        StringBuilder all = new StringBuilder(basis);
        units.values().forEach(unit -> all.append(unit.signatures()));
        return Digest.of(all.toString());
    }

    /** The {@link #signatures()} of a jar, without reading its classes. */
    static String signatures(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.getComment();
        }
    }

    static TreeJar read(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            List<String> lines = new String(bytes(zip, INDEX), UTF_8).lines().toList();
            NavigableMap<String, Unit> units = new TreeMap<>();
            for (String line : lines.subList(1, lines.size())) {
                String[] fields = line.split("\0");
                Map<String, byte[]> classes = new TreeMap<>();
                for (String name : Arrays.asList(fields).subList(3, fields.length)) {
                    classes.put(name, bytes(zip, entryOf(name)));
                }
                units.put(fields[0], new Unit(fields[1], fields[2], classes));
            }
            return new TreeJar(lines.get(0), units);
        }
    }

    void write(Path jar, Map<String, Path> resources) throws IOException {
        Path aside = Files.createTempFile(Files.createDirectories(jar.getParent()), "writing", ".part");
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(aside)))) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            zip.setComment(signatures());
            Set<String> written = new HashSet<>();
            StringBuilder index = new StringBuilder(basis);
            for (Map.Entry<String, Unit> entry : units.entrySet()) {
                Unit unit = entry.getValue();
                index.append('\n').append(String.join("\0", entry.getKey(), unit.source(), unit.signatures()));
                for (Map.Entry<String, byte[]> compiled : unit.classes().entrySet()) {
                    index.append('\0').append(compiled.getKey());
                    if (begin(zip, entryOf(compiled.getKey()), written)) {
                        zip.write(compiled.getValue());
                    }
                }
            }
            begin(zip, INDEX, written);
            zip.write(index.toString().getBytes(UTF_8));
            for (Map.Entry<String, Path> resource : resources.entrySet()) {
                if (begin(zip, resource.getKey(), written)) {
                    Files.copy(resource.getValue(), zip);
                }
            }
        }
        Files.move(aside, jar, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Starts an entry unless it is there, after those of its folders, which class-path scanners need. */
    private static boolean begin(ZipOutputStream zip, String name, Set<String> written) throws IOException {
        if (!written.add(name)) {
            return false;
        }
        int slash = name.lastIndexOf('/', name.length() - 2);
        if (slash > 0) {
            begin(zip, name.substring(0, slash + 1), written);
        }
        zip.putNextEntry(new ZipEntry(name));
        return true;
    }

    private static String entryOf(String className) {
        return className.replace('.', '/') + ".class";
    }

    private static byte[] bytes(ZipFile zip, String name) throws IOException {
        return zip.getInputStream(zip.getEntry(name)).readAllBytes();
    }
}
