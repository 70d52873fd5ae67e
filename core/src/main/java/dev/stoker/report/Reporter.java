package dev.stoker.report;

/** Receives an operation's progress. It is called from any thread. */
public interface Reporter {
    /** A step, as a verb and its object: {@code Compiling totals}. */
    void status(String verb, String object);

    void warn(String message);

    /** Starts a bar for a batch of downloads. {@code bytes} is 0 when their size is not known. */
    Progress progress(String label, int files, long bytes);

    /** A bar. Closing it removes it. */
    interface Progress extends AutoCloseable {
        void addBytes(long bytes);

        void fileDone();

        @Override
        void close();
    }
}
