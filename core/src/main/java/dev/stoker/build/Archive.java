package dev.stoker.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stoker.store.Sha256;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.LocalDateTime;
import java.util.Base64;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A zip file being written, whose bytes depend on the names and contents of its entries alone. */
public final class Archive implements Closeable {
    private static final LocalDateTime TIME = LocalDateTime.of(2000, 1, 1, 12, 0);

    private final FileOutputStream file;
    private final ZipOutputStream out;

    public Archive(Path target) throws IOException {
        file = new FileOutputStream(target.toFile());
        out = new ZipOutputStream(new BufferedOutputStream(file, 1 << 16), UTF_8);
        out.setLevel(Deflater.BEST_SPEED);
    }

    /** Returns the entry's SHA-256 and size, as the columns of a wheel's RECORD. */
    public String add(String name, Content content) throws IOException {
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(TIME);
        out.putNextEntry(entry);
        MessageDigest digest = Sha256.digest("SHA-256");
        try (InputStream in = new DigestInputStream(content.open(), digest)) {
            long size = in.transferTo(out);
            return "sha256=" + Base64.getUrlEncoder().withoutPadding().encodeToString(digest.digest()) + "," + size;
        }
    }

    @Override
    public void close() throws IOException {
        try (out) {
            out.finish();
            out.flush();
            file.getFD().sync();
        }
    }
}
