package dev.stoker.driver.cluster;

import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Submission;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A folder on shared storage through which a driver on the cluster gets its work and reports back. Each letter is a file
 * that appears whole, which every kind of storage can do. Taking the work away tells the driver to stop. The work holds
 * secrets, so all are encrypted.
 */
public final class Mailbox {

    private static final String WORK = "work";
    private static final String LETTER = "letter-";
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofHours(1);
    private static final ObjectInputFilter OWN_CLASSES =
            ObjectInputFilter.Config.createFilter("dev.stoker.**;java.base/*;!*");

    private final FileSystem fileSystem;
    private final Path folder;
    private final String key;
    private final MailboxCipher cipher;
    private final long opened = System.currentTimeMillis();
    private long posted;
    private Instant lastHeartbeat = Instant.now();

    /**
     * What a driver has to say.
     *
     * @param files the next bytes of each, by name
     * @param report how the program ended, in the last letter
     */
    public record Letter(
            Map<String, byte[]> files, @Nullable Report report) implements Serializable {}

    /** {@code markers} are as for the {@link Supervisor}. */
    public record Work(Submission submission, List<String> markers) implements Serializable {}

    /** {@code frames} are those that led to the first error. */
    public record Report(int exitCode, List<Diagnostic> errors, List<StackTraceElement> frames)
            implements Serializable {}

    Mailbox(FileSystem fileSystem, Path folder, String key) {
        this.fileSystem = fileSystem;
        this.folder = folder;
        this.key = key;
        this.cipher = new MailboxCipher(key);
    }

    /** Opens the mailbox that has this {@link #address}. */
    public static Mailbox at(String address) throws IOException {
        String[] keyAndUri = address.split("@", 2);
        Path folder = new Path(URI.create(keyAndUri[1]));
        return new Mailbox(Locations.fileSystem(folder, Staging.hadoop(Map.of())), folder, keyAndUri[0]);
    }

    /** The key and the URI, joined by {@code @}. */
    String address() {
        return key + "@" + folder.toUri();
    }

    void putWork(Work work) throws IOException {
        write(WORK, work);
    }

    public Work work() throws IOException {
        return (Work) read(new Path(folder, WORK));
    }

    /** Tells the driver to stop, and leaves it the directory for its report. */
    void withdrawWork() throws IOException {
        fileSystem.delete(new Path(folder, WORK), false);
    }

    boolean exists() throws IOException {
        return fileSystem.exists(folder);
    }

    boolean isWithdrawn() throws IOException {
        return !fileSystem.exists(new Path(folder, WORK));
    }

    /** The names sort by attempt, where the cluster restarts a driver, and then by time. */
    void post(Letter letter) throws IOException {
        write(String.format(Locale.ROOT, "%s%015d-%012d", LETTER, opened, posted), letter);
        posted++;
    }

    /** Takes out the letters that have come, in order. */
    void collect(Follower reader) throws IOException {
        if (lastHeartbeat.plus(HEARTBEAT_INTERVAL).isBefore(Instant.now())) {
            Staging.writeHeartbeat(fileSystem, folder);
            lastHeartbeat = Instant.now();
        }
        FileStatus[] letters =
                fileSystem.listStatus(folder, path -> path.getName().startsWith(LETTER));
        Arrays.sort(letters);
        for (FileStatus letter : letters) {
            Letter content = (Letter) read(letter.getPath());
            fileSystem.delete(letter.getPath(), false);
            reader.read(content);
        }
    }

    void delete() throws IOException {
        fileSystem.delete(folder, true);
    }

    private void write(String name, Serializable content) throws IOException {
        Path aside = new Path(folder, "." + name);
        ByteArrayOutputStream plaintext = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(plaintext)) {
            out.writeObject(content);
        }
        try (OutputStream out = fileSystem.create(aside)) {
            out.write(cipher.encrypt(plaintext.toByteArray()));
        }
        if (!fileSystem.rename(aside, new Path(folder, name))) {
            throw new IOException("cannot write " + name + " in " + folder);
        }
    }

    private Object read(Path file) throws IOException {
        try (InputStream stored = fileSystem.open(file);
                ObjectInputStream in =
                        new ObjectInputStream(new ByteArrayInputStream(cipher.decrypt(stored.readAllBytes())))) {
            in.setObjectInputFilter(OWN_CLASSES);
            return in.readObject();
        } catch (ClassNotFoundException foreign) {
            throw new IOException(file + " was not written by this Stoker", foreign);
        }
    }
}
