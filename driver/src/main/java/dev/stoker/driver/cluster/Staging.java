package dev.stoker.driver.cluster;

import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.driver.sql.storage.Notice;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.cluster.Parcel;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;

/**
 * Stoker's folder on a cluster's storage: {@code files} by their content, the mailboxes of {@code runs}, and the {@code
 * scratch} space of trials. What Stoker makes in it is open to those whom the folder's own owner and group admit.
 */
public final class Staging {

    private static final Duration ABANDONED = Duration.ofDays(7);

    private final FileSystem fileSystem;
    private final Path root;
    private final FsPermission permission;

    Staging(String address, Configuration hadoop) throws IOException {
        this.root = resolve(address, hadoop);
        this.fileSystem = Locations.fileSystem(root, hadoop);
        if (!fileSystem.exists(root)) {
            fileSystem.mkdirs(root.getParent());
            fileSystem.mkdirs(root, new FsPermission((short) 0700));
        }
        int granted = fileSystem.getFileStatus(root).getPermission().toShort();
        this.permission = new FsPermission((short) ((granted & 0070) == 0070 ? 0770 : 0700));
    }

    /** Hadoop's configuration as Spark would make it in this JVM, with these settings too. */
    public static Configuration hadoop(Map<String, String> settings) {
        SparkConf conf = new SparkConf();
        settings.forEach(conf::set);
        Configuration hadoop = SparkHadoopUtil.get().newConfiguration(conf);
        // The program must not get a file system that was made before its own settings.
        for (String scheme : List.of("file", "hdfs", "viewfs", "s3a", "abfs", "abfss", "gs")) {
            hadoop.setBoolean("fs." + scheme + ".impl.disable.cache", true);
        }
        return hadoop;
    }

    /** {@code ~/} is the user's home folder on the default file system. */
    static Path resolve(String address, Configuration hadoop) throws IOException {
        return address.startsWith("~/")
                ? new Path(FileSystem.get(hadoop).getHomeDirectory(), address.substring(2))
                : Locations.qualified(address, hadoop);
    }

    /** Runs {@link Program.Scratch}. */
    public static void perform(Program.Scratch program) throws IOException {
        Staging staging = new Staging(program.staging(), hadoop(Map.of()));
        Path folder = new Path(staging.root, "scratch/" + program.name());
        String answer = program.answer();
        if (answer == null) {
            staging.fileSystem.delete(folder, true);
        } else {
            staging.sweep(staging.makeFolder(folder.getParent()));
            writeHeartbeat(staging.fileSystem, staging.makeFolder(folder));
            Files.writeString(java.nio.file.Path.of(answer), folder.toString());
        }
    }

    /** The parcel's address, after it has been sent unless it was there. */
    String put(Parcel parcel) throws IOException {
        File file = new File(parcel.file());
        String name = parcel.kind() == Parcel.Kind.SPARK ? "spark.zip" : file.getName();
        Path folder = new Path(root, "files/" + parcel.key());
        Path target = Locations.child(folder, name);
        if (!fileSystem.exists(target)) {
            Notice.show("Uploading", name);
            makeFolder(folder.getParent());
            Path aside = new Path(makeFolder(folder), "." + UUID.randomUUID());
            try (OutputStream out = new BufferedOutputStream(fileSystem.create(aside), 1 << 20)) {
                copy(file, out);
            }
            // YARN fails a container whose file has changed since the submission, so the first copy stays.
            if ((fileSystem.exists(target) || !fileSystem.rename(aside, target))
                    && !(fileSystem.delete(aside, false) && fileSystem.exists(target))) {
                throw new IOException("cannot rename " + aside + " to " + target);
            }
        }
        return parcel.at(target.toUri().toString().replace(",", "%2C"));
    }

    Mailbox newMailbox() throws IOException {
        Path runs = makeFolder(new Path(root, "runs"));
        sweep(runs);
        return new Mailbox(
                fileSystem, makeFolder(new Path(runs, UUID.randomUUID().toString())), MailboxCipher.generateKey());
    }

    private static void copy(File source, OutputStream out) throws IOException {
        File[] jars = source.listFiles();
        if (jars == null) {
            Files.copy(source.toPath(), out);
            return;
        }
        ZipOutputStream zip = new ZipOutputStream(out);
        zip.setLevel(Deflater.NO_COMPRESSION);
        for (File jar : jars) {
            zip.putNextEntry(new ZipEntry(jar.getName()));
            Files.copy(jar.toPath(), zip);
        }
        zip.finish();
    }

    private Path makeFolder(Path folder) throws IOException {
        if (!fileSystem.exists(folder)) {
            fileSystem.mkdirs(folder);
            fileSystem.setPermission(folder, permission);
        }
        return folder;
    }

    /** Records that {@code directory} is in use, so that no sweep deletes it. */
    static void writeHeartbeat(FileSystem fileSystem, Path directory) throws IOException {
        fileSystem.create(new Path(directory, "heartbeat")).close();
    }

    /** Deletes the directories that a machine which lost its power has left in {@code parent}. */
    private void sweep(Path parent) throws IOException {
        for (FileStatus entry : fileSystem.listStatus(parent)) {
            try {
                long modified = getLastActivity(entry);
                if (modified > 0 && modified < System.currentTimeMillis() - ABANDONED.toMillis()) {
                    fileSystem.delete(entry.getPath(), true);
                }
            } catch (FileNotFoundException deleted) {
                // The run that owned the directory has ended meanwhile.
            }
        }
    }

    /** Uses the files in {@code directory}, since an object store gives a directory no time, or the present one. */
    private long getLastActivity(FileStatus directory) throws IOException {
        return Stream.of(fileSystem.listStatus(directory.getPath()))
                .filter(FileStatus::isFile)
                .mapToLong(FileStatus::getModificationTime)
                .max()
                .orElse(directory.getModificationTime());
    }
}
