package dev.stoker.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;

/** Old build tools published jars with malformed optional headers, which Java has refused to open since 17.0.8. */
public final class Archives {
    private Archives() {}

    /** Whether it is a jar, if need be after {@link #mend}. */
    public static boolean isJar(Path file) throws IOException {
        if (opens(file)) {
            return true;
        }
        try {
            lenient(file).close();
            return true;
        } catch (IOException damaged) {
            return false;
        }
    }

    static boolean opens(Path file) throws IOException {
        try {
            new ZipFile(file.toFile()).close();
            return true;
        } catch (ZipException refused) {
            return false;
        }
    }

    /** Writes the same entries under plain headers. */
    static void mend(Path jar, Path target) throws IOException {
        Aside.create(target, aside -> {
            try (var source = lenient(jar);
                    ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(aside))) {
                Set<String> names = new HashSet<>();
                for (ZipArchiveEntry entry : Collections.list(source.getEntries())) {
                    if (names.add(entry.getName())) {
                        ZipEntry plain = new ZipEntry(entry.getName());
                        plain.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
                        out.putNextEntry(plain);
                        try (InputStream content = source.getInputStream(entry)) {
                            content.transferTo(out);
                        }
                    }
                }
            }
        });
    }

    private static org.apache.commons.compress.archivers.zip.ZipFile lenient(Path file) throws IOException {
        return org.apache.commons.compress.archivers.zip.ZipFile.builder()
                .setPath(file)
                .get();
    }
}
