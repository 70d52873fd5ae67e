package dev.stoker.linkage;

import dev.stoker.project.Lock;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import dev.stoker.store.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where results are kept. A file is named after all that it was made from, and appears whole or not at all. */
public final class Stored {
    /** Changes with the layout of the directory. */
    private static final int FORMAT = 2;

    /** Changes with the layout of any stored file, and with any rule of renaming or of the check. */
    private static final int RULES_VERSION = 3;

    private Stored() {}

    public static Path in(Cache cache, String kind) {
        return cache.root().resolve("linkage-v" + FORMAT).resolve(kind);
    }

    public static String key(String inputs) {
        return Sha256.of(RULES_VERSION + " " + Lock.REPAIR_POLICY + "\n" + inputs)
                .substring(0, 32);
    }

    /** It does not wait for the disk: after a power cut, a file that is left empty counts as absent. */
    static void write(Path file, byte[] bytes) throws IOException {
        Aside.create(file, aside -> Files.write(aside, bytes));
    }

    static boolean exists(Path file) {
        return file.toFile().length() > 0;
    }
}
