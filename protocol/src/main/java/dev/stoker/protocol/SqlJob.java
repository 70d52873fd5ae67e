package dev.stoker.protocol;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A SQL pipeline as its built jar carries it, with every placeholder still open. The jar also has the classes that read
 * it, so the form needs no version.
 *
 * @param secrets names of environment variables
 */
public record SqlJob(Program.Sql program, Map<String, String> conf, List<String> secrets) implements Serializable {
    public static final String MAIN_CLASS = "dev.stoker.driver.SqlJar";
    public static final String RESOURCE = "META-INF/stoker/job";

    public byte[] bytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(this);
        }
        return bytes.toByteArray();
    }

    /** The one in the jar that this class came from. */
    public static SqlJob read() throws IOException, ClassNotFoundException {
        try (ObjectInputStream in = new ObjectInputStream(SqlJob.class.getResourceAsStream("/" + RESOURCE))) {
            return (SqlJob) in.readObject();
        }
    }
}
