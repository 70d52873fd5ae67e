package dev.stoker.driver;

import dev.stoker.protocol.Secrets;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** The local disk under the scheme {@code stoker:}, through which Spark writes its event log with secrets masked. */
public final class EventLogFiles extends RawLocalFileSystem {
    private static volatile Secrets secrets = new Secrets(List.of());

    static void maskWith(Secrets ofThisRun) {
        secrets = ofThisRun;
    }

    @Override
    public URI getUri() {
        return URI.create("stoker:///");
    }

    @Override
    public String getScheme() {
        return "stoker";
    }

    @Override
    protected OutputStream createOutputStreamWithMode(Path file, boolean append, FsPermission permission)
            throws IOException {
        return secrets.mask(new FileOutputStream(pathToFile(file), append));
    }

    /** The log keeps the permissions of the other files of its run. */
    @Override
    public void setPermission(Path file, FsPermission permission) {}
}
