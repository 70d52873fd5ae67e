package dev.stoker.protocol.cluster;

import java.io.Serializable;
import java.nio.file.Path;

/**
 * A file of this machine that an application needs on its nodes.
 *
 * @param key changes with its content, and is safe as a folder's name
 */
public record Parcel(Kind kind, String file, String key) implements Serializable {

    /** The folders, beside an executor or a driver, into which the two kinds of archive are unpacked. */
    public static final String PACKAGES_FOLDER = "stoker-python";

    public static final String MODULES_FOLDER = "stoker-code";
    public static final String PYTHON = "./" + PACKAGES_FOLDER + "/bin/python";

    public enum Kind {
        /** Stoker's own jar, which has the main class. */
        DRIVER,
        JAR,
        FILE,
        PYTHON_PACKAGES,
        PYTHON_MODULES,
        /** The folder of the runtime's jars, for YARN. */
        SPARK
    }

    /** As spark-submit takes it, when it is at {@code address}. */
    public String at(String address) {
        return switch (kind) {
            case PYTHON_PACKAGES -> address + "#" + PACKAGES_FOLDER;
            case PYTHON_MODULES -> address + "#" + MODULES_FOLDER;
            default -> address;
        };
    }

    public String localAddress() {
        return at(Path.of(file).toUri().toString().replace(",", "%2C"));
    }
}
