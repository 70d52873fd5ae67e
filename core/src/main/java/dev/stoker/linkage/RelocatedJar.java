package dev.stoker.linkage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.stoker.store.Aside;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Writes the relocated copy of a jar. It is not compressed, which saves time now and whenever a class is loaded. */
final class RelocatedJar {
    private static final LocalDateTime TIME = LocalDateTime.of(2000, 1, 1, 0, 0);
    /** Netty looks for its native code under a name that starts with its own new prefix. */
    private static final String NETTY_NATIVE = "META-INF/native/libnetty_";

    private final ZipFile source;
    private final ZipOutputStream out;
    private final Renamer renamer;
    private final Set<String> written = new HashSet<>();

    private RelocatedJar(ZipFile source, ZipOutputStream out, Renamer renamer) {
        this.source = source;
        this.out = out;
        this.renamer = renamer;
    }

    /** A jar for the shared cache must be {@code durable}: on the disk before it has its name. */
    static void write(Path jar, Renamer renamer, Survey survey, Path target, boolean durable) throws IOException {
        Aside.create(target, aside -> {
            try (ZipFile source = new ZipFile(jar.toFile());
                    FileOutputStream file = new FileOutputStream(aside.toFile());
                    ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(file, 1 << 16))) {
                RelocatedJar copy = new RelocatedJar(source, out, renamer);
                for (ZipEntry entry : Jars.filesOf(source)) {
                    copy.add(entry, survey);
                }
                out.finish();
                out.flush();
                if (durable) {
                    file.getFD().sync();
                }
            }
        });
    }

    /** Where a resource is to be found after the relocation. */
    static String placeOf(String resource, Renamer renamer) {
        return resource.startsWith(NETTY_NATIVE) && renamer.movesFolder("io/netty/util/internal")
                ? resource.replace("/libnetty_", "/lib" + Relocation.PREFIX.replace('/', '_') + "netty_")
                : renamer.entry(resource);
    }

    static byte[] renamed(Pool pool, String entry, Renamer renamer) throws IOException {
        boolean namesPackages =
                renamer.namesPackages(pool, !renamer.entry(entry).equals(entry));
        return pool.rewrite(text -> renamer.constant(text, namesPackages));
    }

    private void add(ZipEntry entry, Survey survey) throws IOException {
        String name = entry.getName();
        if (JarEntries.isVoidedByChange(name)) {
            return;
        }
        String place = placeOf(name, renamer);
        if (name.endsWith(Names.CLASS)) {
            byte[] bytes = Jars.read(source, entry);
            Pool pool = survey.mentioning.contains(name) ? Pool.of(bytes) : null;
            bytes = pool == null ? bytes : renamed(pool, name, renamer);
            put(place, survey.pickled.contains(name) ? ScalaSignatures.relocate(bytes, renamer) : bytes);
            return;
        }
        // A resource also stays where it was, for code that puts its name together.
        for (String target : name.startsWith(Names.SERVICES) ? List.of(place) : List.of(place, name)) {
            if (target.equals(place) && survey.mentioning.contains(name) && renamer.readsResource(entry)) {
                String text = new String(Jars.read(source, entry), ISO_8859_1);
                put(target, renamer.renameInResource(name, text).getBytes(ISO_8859_1));
            } else if (begin(target, entry.getSize(), entry.getCrc())) {
                try (InputStream in = source.getInputStream(entry)) {
                    in.transferTo(out);
                }
            }
        }
    }

    private void put(String name, byte[] bytes) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        if (begin(name, bytes.length, checksum.getValue())) {
            out.write(bytes);
        }
    }

    /** Starts an entry unless it is there, after those of its folders, which class-path scanners need. */
    private boolean begin(String name, long size, long checksum) throws IOException {
        if (!written.add(name)) {
            return false;
        }
        int slash = name.lastIndexOf('/', name.length() - 2);
        if (slash > 0) {
            begin(name.substring(0, slash + 1), 0, 0);
        }
        ZipEntry entry = new ZipEntry(name);
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(size);
        entry.setCrc(checksum);
        entry.setTimeLocal(TIME);
        out.putNextEntry(entry);
        return true;
    }
}
