package dev.stoker.driver;

import java.io.IOException;
import java.nio.file.Files;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Hadoop's local file system, without the {@code chmod} process that it starts for every file and folder it makes. */
public final class LocalFiles extends LocalFileSystem {
    public LocalFiles() {
        super(new RawLocalFileSystem() {
            @Override
            public void setPermission(Path path, FsPermission permission) throws IOException {
                Files.setAttribute(pathToFile(path).toPath(), "unix:mode", (int) permission.toShort());
            }
        });
    }

    /** Never replaces a file, like HDFS and the variant that Spark's distribution gets from Hive. */
    @Override
    public boolean rename(Path source, Path target) throws IOException {
        return !pathToFile(target).isFile() && super.rename(source, target);
    }
}
