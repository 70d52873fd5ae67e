package dev.stoker.history;

import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Lease;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.RunDirectory;
import dev.stoker.protocol.StokerException;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.jr.ob.JSON;

/** A project's runs: a row of {@code .stoker/history.db} and a folder of {@code .stoker/runs} for each. */
public final class History implements Closeable {
    private static final String FILE = "history.db";
    private static final int FORMAT = 1;
    private static final String SCHEMA = """
            CREATE TABLE IF NOT EXISTS runs (
                id INTEGER PRIMARY KEY AUTOINCREMENT,
                pipeline TEXT NOT NULL,
                status TEXT NOT NULL,
                runtime TEXT NOT NULL,
                profile TEXT,
                run_time INTEGER NOT NULL,
                params TEXT NOT NULL,
                started INTEGER NOT NULL,
                finished INTEGER,
                warm INTEGER NOT NULL DEFAULT 0,
                exit_code INTEGER,
                error TEXT,
                environment TEXT NOT NULL);
            CREATE INDEX IF NOT EXISTS runs_by_pipeline ON runs (pipeline, id);
            CREATE INDEX IF NOT EXISTS runs_running ON runs (id) WHERE status = 'running';
            """;
    /** What the pages of runs look up. Made when first needed; a Stoker that does not use them still keeps them. */
    private static final String INDEXES = """
            CREATE INDEX IF NOT EXISTS runs_by_status ON runs (status, id);
            CREATE INDEX IF NOT EXISTS runs_by_pipeline_status ON runs (pipeline, status, id);
            CREATE INDEX IF NOT EXISTS runs_succeeded ON runs (pipeline, runtime, id) WHERE status = 'succeeded';
            """;

    private static final String SELECT = "SELECT id, pipeline, status, runtime, profile, run_time, params, started,"
            + " finished, warm, exit_code, error FROM runs";

    private final Path state;
    private final Connection database;

    private History(Path state, Connection database) {
        this.state = state;
        this.database = database;
    }

    public static boolean exists(Path root) {
        return Files.exists(StateFolder.of(root).resolve(FILE));
    }

    /** Loads SQLite on another core, while the caller does what comes before {@link #open}. */
    public static void preload(Cache cache) {
        Thread loader = new Thread(() -> {
            try {
                Sqlite.open(":memory:", cache).close();
            } catch (SQLException failure) {
                // Opening the history will meet it again, and report it.
            }
        });
        loader.setDaemon(true);
        loader.start();
    }

    public static History open(Path root, Cache cache) throws IOException {
        Path state = StateFolder.create(root);
        try {
            History history =
                    new History(state, Sqlite.open(state.resolve(FILE).toUri().toString(), cache));
            try {
                history.prepare();
                return history;
            } catch (IOException | SQLException | RuntimeException failure) {
                // A server opens it for each page.
                history.close();
                throw failure;
            }
        } catch (SQLException failure) {
            throw unusable(failure);
        }
    }

    /** What is known when a run starts. {@code environment} is what {@code stoker env} shows. */
    public record Start(
            String pipeline,
            String runtime,
            @Nullable String profile,
            Instant runTime,
            Map<String, String> params,
            Map<String, Object> environment) {}

    /** Records a run as running, for as long as this process lives and the entry is not closed. */
    public synchronized Entry begin(Start run) throws IOException {
        try {
            execute("BEGIN IMMEDIATE");
            update(
                    "INSERT INTO runs (pipeline, status, runtime, profile, run_time, params, started, environment)"
                            + " VALUES (?, 'running', ?, ?, ?, ?, ?, ?)",
                    run.pipeline(),
                    run.runtime(),
                    run.profile(),
                    run.runTime().toEpochMilli(),
                    JSON.std.asString(run.params()),
                    System.currentTimeMillis(),
                    JSON.std.asString(run.environment()));
            long id = number("SELECT last_insert_rowid()");
            Files.createDirectories(eventLogs(id));
            Files.deleteIfExists(requestOf(id));
            Files.deleteIfExists(getRunDirectory(id).successMarker());
            Lease lease = Objects.requireNonNull(Lease.tryAcquire(leaseOf(id)), "a new run's lease");
            execute("COMMIT");
            return new Entry(id, lease);
        } catch (SQLException failure) {
            throw unusable(failure);
        }
    }

    /** The newest runs first, of one pipeline or of all. */
    public List<RunRecord> list(@Nullable String pipeline, long limit) throws IOException {
        return pipeline == null
                ? select(" ORDER BY id DESC LIMIT ?", limit)
                : select(" WHERE pipeline = ? ORDER BY id DESC LIMIT ?", pipeline, limit);
    }

    /** The newest runs with an id below {@code before}. It reads no more rows than it returns. */
    public List<RunRecord> page(@Nullable String pipeline, @Nullable Status status, long before, int limit)
            throws IOException {
        StringBuilder clauses = new StringBuilder(" WHERE id < ?");
        List<Object> values = new ArrayList<>(List.of(before));
        if (pipeline != null) {
            clauses.append(" AND pipeline = ?");
            values.add(pipeline);
        }
        if (status != null) {
            index();
            clauses.append(" AND status = ?");
            values.add(status.id());
        }
        values.add(limit);
        return select(clauses + " ORDER BY id DESC LIMIT ?", values.toArray());
    }

    /** The pipeline's last success on any runtime but this one. It reads one row for each runtime. */
    public @Nullable RunRecord lastSuccessElsewhere(String pipeline, String runtime) throws IOException {
        index();
        String next = " INDEXED BY runs_succeeded WHERE pipeline = ? AND status = 'succeeded' AND runtime < ?"
                + " ORDER BY runtime DESC, id DESC LIMIT 1";
        RunRecord last = null;
        List<RunRecord> found = select(next, pipeline, Character.toString(Character.MAX_CODE_POINT));
        while (!found.isEmpty()) {
            RunRecord run = found.get(0);
            if (!run.runtime().equals(runtime) && (last == null || run.id() > last.id())) {
                last = run;
            }
            found = select(next, pipeline, run.runtime());
        }
        return last;
    }

    /** The run with this id, the last run of the pipeline with this name, or with null the last of all. */
    public RunRecord find(@Nullable String idOrPipeline) throws IOException {
        List<RunRecord> found = idOrPipeline == null ? List.of() : select(" WHERE id = ?", idOrPipeline);
        found = found.isEmpty() ? list(idOrPipeline, 1) : found;
        if (found.isEmpty()) {
            throw Diagnostic.of(
                            HistoryError.UNKNOWN_RUN,
                            idOrPipeline == null ? "nothing has run yet" : "there is no run `" + idOrPipeline + "`")
                    .hint("`stoker runs` lists them; name one by its id, or a pipeline for its last run")
                    .exception();
        }
        return found.get(0);
    }

    /** Fails if the run's record is corrupt, since a run that is repeated from a partial record proves nothing. */
    public synchronized Map<String, Object> environment(long id) throws IOException {
        try (PreparedStatement query = statement("SELECT environment, params FROM runs WHERE id = ?", id);
                ResultSet rows = query.executeQuery()) {
            rows.next();
            Map<String, Object> environment = parseObject(rows.getString("environment"));
            if (environment == null || parseObject(rows.getString("params")) == null) {
                throw Diagnostic.of(
                                HistoryError.HISTORY,
                                "the column `" + (environment == null ? "environment" : "params") + "` of run " + id
                                        + " is corrupt")
                        .at(new Location(".stoker/" + FILE, 0))
                        .hint("run the pipeline again for a new record; `stoker logs " + id + "` still shows the log")
                        .exception();
            }
            return environment;
        } catch (SQLException failure) {
            throw unusable(failure);
        }
    }

    /** Returns null unless {@code json} is a JSON object. */
    private static @Nullable Map<String, Object> parseObject(String json) {
        try {
            return JSON.std.mapFrom(json);
        } catch (JacksonException corrupt) {
            return null;
        }
    }

    /** A corrupt status is recovered from the run's directory. */
    private Status parseStatus(String stored, long id) {
        for (Status status : Status.values()) {
            if (status.id().equals(stored)) {
                return status;
            }
        }
        return getRunDirectory(id).hasSucceeded() ? Status.SUCCEEDED : Status.FAILED;
    }

    /** Deletes the runs that ended before then, but for each pipeline's last success and last other run. Returns how many. */
    public int forget(Instant before) throws IOException {
        List<RunRecord> old = select(
                " WHERE finished < ? AND id NOT IN (SELECT max(id) FROM runs GROUP BY pipeline, status = 'succeeded')",
                before.toEpochMilli());
        try {
            for (RunRecord run : old) {
                Aside.delete(folderOf(run.id()));
            }
            execute("BEGIN IMMEDIATE");
            for (RunRecord run : old) {
                update("DELETE FROM runs WHERE id = ?", run.id());
            }
            execute("COMMIT");
        } catch (SQLException failure) {
            throw unusable(failure);
        }
        return old.size();
    }

    /** The program's output and Spark's log, in the order in which they were written. */
    public Path log(long id) {
        return folderOf(id).resolve("log");
    }

    /** The folder with an event log for each SparkContext of the run. */
    public Path eventLogs(long id) {
        return folderOf(id).resolve("events");
    }

    public RunDirectory getRunDirectory(long id) {
        return new RunDirectory(folderOf(id));
    }

    /** Whether the process that began the run still has it in hand, or its driver is still committing it. */
    public boolean isAlive(long id) throws IOException {
        return Lease.isHeld(leaseOf(id)) || getRunDirectory(id).isDriverActive();
    }

    /** Leaves a request, which that process finds through {@link Entry#isAskedToStop}. */
    public void askToStop(long id) throws IOException {
        Files.write(requestOf(id), new byte[0]);
    }

    @Override
    public void close() {
        try {
            database.close();
        } catch (SQLException failure) {
            throw unusable(failure);
        }
    }

    /** A run in progress. If it is closed unfinished, it counts as aborted unless its driver recorded a success. */
    public final class Entry implements Closeable {
        private final long id;
        private final Lease lease;

        private Entry(long id, Lease lease) {
            this.id = id;
            this.lease = lease;
        }

        public long id() {
            return id;
        }

        public boolean isAskedToStop() {
            return Files.exists(requestOf(id));
        }

        public RunRecord finish(Status status, boolean warm, @Nullable Integer exitCode, @Nullable String error)
                throws IOException {
            try {
                update(
                        "UPDATE runs SET status = ?, finished = ?, warm = ?, exit_code = ?, error = ? WHERE id = ?",
                        status.id(),
                        System.currentTimeMillis(),
                        warm ? 1 : 0,
                        exitCode,
                        error,
                        id);
            } catch (SQLException failure) {
                throw unusable(failure);
            }
            return select(" WHERE id = ?", id).get(0);
        }

        @Override
        public void close() throws IOException {
            lease.close();
            Files.deleteIfExists(leaseOf(id));
        }
    }

    private void prepare() throws IOException, SQLException {
        long format = number("PRAGMA user_version");
        if (format > FORMAT) {
            throw Diagnostic.of(
                            HistoryError.HISTORY_VERSION, "the history is in format " + format + ", of a newer Stoker")
                    .at(new Location(".stoker/" + FILE, 0))
                    .hint("use that Stoker, or a newer one")
                    .exception();
        } else if (format == 0) {
            execute("BEGIN IMMEDIATE;" + SCHEMA + "PRAGMA user_version = " + FORMAT);
            update(
                    "INSERT INTO sqlite_sequence SELECT 'runs', ? WHERE NOT EXISTS (SELECT * FROM sqlite_sequence)",
                    lastFolder());
            execute("COMMIT");
        }
        for (RunRecord run : select(" WHERE status = 'running'")) {
            if (!isAlive(run.id())) {
                boolean succeeded = getRunDirectory(run.id()).hasSucceeded();
                update(
                        "UPDATE runs SET status = ?, finished = max(started, ?), exit_code = ?, error = ?"
                                + " WHERE id = ? AND status = 'running'",
                        (succeeded ? Status.SUCCEEDED : Status.ABORTED).id(),
                        log(run.id()).toFile().lastModified(),
                        succeeded ? 0 : null,
                        succeeded ? null : "the process that ran it died",
                        run.id());
            }
        }
    }

    /** Folders outlive a database that is deleted, and a new run must not take over their logs. */
    private long lastFolder() {
        long last = 0;
        for (String name :
                Objects.requireNonNullElse(state.resolve("runs").toFile().list(), new String[0])) {
            last = name.matches("\\d{1,17}") ? Math.max(last, Long.parseLong(name)) : last;
        }
        return last;
    }

    private void index() {
        try {
            execute(INDEXES);
        } catch (SQLException failure) {
            throw unusable(failure);
        }
    }

    private synchronized List<RunRecord> select(String clauses, Object... values) throws IOException {
        try (PreparedStatement query = statement(SELECT + clauses, values);
                ResultSet rows = query.executeQuery()) {
            List<RunRecord> runs = new ArrayList<>();
            while (rows.next()) {
                runs.add(new RunRecord(
                        rows.getLong("id"),
                        rows.getString("pipeline"),
                        parseStatus(rows.getString("status"), rows.getLong("id")),
                        rows.getString("runtime"),
                        rows.getString("profile"),
                        Instant.ofEpochMilli(rows.getLong("run_time")),
                        Objects.requireNonNullElse(parseObject(rows.getString("params")), Map.of()),
                        Instant.ofEpochMilli(rows.getLong("started")),
                        rows.getObject("finished") == null ? null : Instant.ofEpochMilli(rows.getLong("finished")),
                        rows.getBoolean("warm"),
                        rows.getObject("exit_code") == null ? null : rows.getInt("exit_code"),
                        rows.getString("error")));
            }
            return runs;
        } catch (SQLException failure) {
            throw unusable(failure);
        }
    }

    private long number(String sql) throws SQLException {
        try (PreparedStatement query = statement(sql);
                ResultSet rows = query.executeQuery()) {
            rows.next();
            return rows.getLong(1);
        }
    }

    private void execute(String script) throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.executeUpdate(script);
        }
    }

    private synchronized void update(String sql, @Nullable Object... values) throws SQLException {
        try (PreparedStatement update = statement(sql, values)) {
            update.executeUpdate();
        }
    }

    private PreparedStatement statement(String sql, @Nullable Object... values) throws SQLException {
        PreparedStatement statement = database.prepareStatement(sql);
        for (int index = 0; index < values.length; index++) {
            statement.setObject(index + 1, values[index]);
        }
        return statement;
    }

    private Path folderOf(long id) {
        return state.resolve("runs").resolve(Long.toString(id));
    }

    private Path requestOf(long id) {
        return folderOf(id).resolve("cancel");
    }

    private Path leaseOf(long id) {
        return folderOf(id).resolve("running");
    }

    private static StokerException unusable(SQLException failure) {
        return Diagnostic.of(HistoryError.HISTORY, "cannot use the run history: " + failure.getMessage())
                .at(new Location(".stoker/" + FILE, 0))
                .hint("check the disk's free space and the file's permissions; if it is damaged, move .stoker aside")
                .exception();
    }
}
