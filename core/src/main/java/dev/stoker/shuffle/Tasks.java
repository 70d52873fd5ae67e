package dev.stoker.shuffle;

/** Sums over the tasks of one stage, in all its attempts. */
final class Tasks {
    static final String ENDED = "SparkListenerTaskEnd";
    static final String SUBMITTED = "SparkListenerStageSubmitted";
    static final byte[] STAGE = Event.key("Stage ID");

    private static final int HEAD = 200;
    private static final byte[] MAP_TASK = Event.key("ShuffleMapTask");
    private static final byte[] METRICS = Event.key("Task Metrics");
    private static final byte[] RUN_TIME = Event.key("Executor Run Time");
    private static final byte[] CPU_TIME = Event.key("Executor CPU Time");
    private static final byte[] SPILLED = Event.key("Disk Bytes Spilled");
    private static final byte[] ROWS_READ = Event.key("Total Records Read");
    private static final byte[] SHUFFLE_WRITE = Event.key("Shuffle Write Metrics");
    private static final byte[] BYTES = Event.key("Shuffle Bytes Written");
    private static final byte[] ROWS = Event.key("Shuffle Records Written");
    private static final byte[] OUTPUT = Event.key("Records Written");

    boolean writesShuffle;
    long count;
    long millis;
    long cpuNanos;
    long spilled;
    long bytes;
    long rows;
    long rowsRead;
    long mostRowsRead;
    long rowsOutput;

    void add(Event end) {
        count++;
        writesShuffle |= Event.after(end.bytes, MAP_TASK, 0, Math.min(HEAD, end.bytes.length)) >= 0;
        int metrics = end.afterLast(METRICS);
        if (metrics < 0) {
            return;
        }
        millis += end.number(RUN_TIME, metrics);
        cpuNanos += end.number(CPU_TIME, metrics);
        spilled += end.number(SPILLED, metrics);
        long read = end.number(ROWS_READ, metrics);
        rowsRead += read;
        mostRowsRead = Math.max(mostRowsRead, read);
        int written = Math.max(metrics, end.afterLast(SHUFFLE_WRITE));
        bytes += end.number(BYTES, written);
        rows += end.number(ROWS, written);
        rowsOutput += end.number(OUTPUT, written);
    }

    /** The shuffled rows that the busiest task read, over the mean of the other tasks. */
    double skew() {
        if (count < 2 || rowsRead == 0) {
            return 1;
        }
        return Math.round(10 * mostRowsRead / Math.max(1, (rowsRead - mostRowsRead) / (count - 1.0))) / 10.0;
    }
}
