package dev.stoker.driver.sql.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The stored record of a write that no swap can undo, from just before the write until its run has committed or it is
 * rolled back.
 *
 * @param run the id of the run that wrote
 * @param transactionId the tag of the table's commit
 * @param fingerprint of the rows that stay in the output; empty if it is unknown
 */
public record PendingWrite(String run, String transactionId, State state, String fingerprint) {
    /** Whether the output holds the rows of a write. */
    public enum State {
        ABSENT,
        PRESENT,
        UNKNOWN
    }

    public static @Nullable PendingWrite read(Path file) throws IOException {
        if (!Files.exists(file)) {
            return null;
        }
        Ledger ledger = Ledger.parse(Files.readString(file), file.toString());
        try {
            return new PendingWrite(
                    ledger.values("run").get(0),
                    ledger.values("transaction").get(0),
                    State.valueOf(ledger.values("state").get(0).toUpperCase(Locale.ROOT)),
                    ledger.values("fingerprint").get(0));
        } catch (IndexOutOfBoundsException | IllegalArgumentException exception) {
            throw new IOException(file + " is corrupt", exception);
        }
    }

    public void write(Path file) throws IOException {
        Ledger ledger = new Ledger()
                .add("run", run)
                .add("transaction", transactionId)
                .add("state", state.name().toLowerCase(Locale.ROOT))
                .add("fingerprint", fingerprint);
        Files.createDirectories(file.getParent());
        Path tempFile = Files.writeString(file.resolveSibling(file.getFileName() + ".tmp"), ledger.format());
        Files.move(tempFile, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
