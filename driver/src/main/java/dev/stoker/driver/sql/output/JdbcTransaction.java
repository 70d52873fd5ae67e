package dev.stoker.driver.sql.output;

import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one transaction of a run in a database. All outputs in that database share it, so they commit together. */
final class JdbcTransaction implements Closeable {
    private @Nullable Connection connection;
    private boolean commitStarted;
    private boolean committed;

    /** Begins the transaction at the first call. */
    Connection getConnection(Supplier<Connection> connector) throws SQLException {
        if (connection == null) {
            connection = connector.get();
            if (connection.getMetaData().supportsTransactions()) {
                connection.setAutoCommit(false);
            }
        }
        return connection;
    }

    void commit() throws SQLException {
        if (connection == null || committed) {
            return;
        }
        commitStarted = true;
        try {
            if (!connection.getAutoCommit()) {
                connection.commit();
            }
            committed = true;
        } catch (SQLException exception) {
            // Only a lost connection leaves the outcome open. Class 08 of SQLSTATE is for connection errors.
            commitStarted = String.valueOf(exception.getSQLState()).startsWith("08");
            throw exception;
        }
    }

    /** Whether the database is known to hold nothing of this transaction. */
    boolean isUncommitted() throws SQLException {
        return connection != null && !commitStarted && (connection.isClosed() || !connection.getAutoCommit());
    }

    /** Rolls back unless the transaction is committed. Some drivers would commit on close. */
    @Override
    public void close() throws IOException {
        try (Connection open = connection) {
            if (open != null && !open.isClosed() && !committed && !open.getAutoCommit()) {
                open.rollback();
            }
        } catch (SQLException exception) {
            throw new IOException("cannot close a JDBC connection", exception);
        }
    }
}
