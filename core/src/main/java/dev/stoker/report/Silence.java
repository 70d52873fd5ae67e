package dev.stoker.report;

/** A reporter for work on the side, whose steps are of no interest to the user. */
public final class Silence implements Reporter, Reporter.Progress {
    @Override
    public void status(String verb, String object) {}

    @Override
    public void warn(String message) {}

    @Override
    public Progress progress(String label, int files, long bytes) {
        return this;
    }

    @Override
    public void addBytes(long bytes) {}

    @Override
    public void fileDone() {}

    @Override
    public void close() {}
}
