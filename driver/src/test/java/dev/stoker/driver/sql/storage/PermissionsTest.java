package dev.stoker.driver.sql.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PermissionsTest {
    /** Linux's binary form of {@code user::rwx,user:1234:r-x,group::---,mask::r-x,other::---}. */
    private static final String ACL = "02000000" + "01000700ffffffff" + "02000500d2040000" + "04000000ffffffff"
            + "10000500ffffffff" + "20000000ffffffff";

    @TempDir
    Path root;

    private Path target;

    @BeforeEach
    void createOutput() throws IOException {
        target = root.resolve("out");
        Files.writeString(Files.createDirectories(target.resolve("d=1")).resolve("part-old"), "old");
    }

    private void publish(List<String> replaced) throws IOException {
        try (RawLocalFileSystem fileSystem = new RawLocalFileSystem()) {
            fileSystem.initialize(URI.create("file:///"), new Configuration(false));
            Swap swap = new Swap(fileSystem, toHadoop(target));
            swap.createWorkDirectory();
            assertThat(getMode(root.resolve(".out.stoker"))).isEqualTo(getMode(target));
            for (String partition : List.of("d=1", "d=2")) {
                Path directory = Locations.local(swap.staging()).toPath().resolve(partition);
                Files.writeString(Files.createDirectories(directory).resolve("part-new"), "new");
            }
            swap.copyPermissions(toHadoop(target.resolve("d=1/part-old")));
            swap.apply(replaced, swap, null);
            Swap.commit(List.of(swap));
            swap.settle();
        }
    }

    private static org.apache.hadoop.fs.Path toHadoop(Path path) {
        return new org.apache.hadoop.fs.Path("file", null, path.toString());
    }

    private static String getMode(Path path) throws IOException {
        return Integer.toOctalString((Integer) Files.getAttribute(path, "unix:mode") & 07777);
    }

    @Test
    void replaceKeepsTheModesOfDirectoriesAndFiles() throws IOException {
        Files.setAttribute(target, "unix:mode", 02750);
        Files.setAttribute(target.resolve("d=1"), "unix:mode", 0700);
        Files.setAttribute(target.resolve("d=1/part-old"), "unix:mode", 0600);
        publish(List.of(""));
        assertThat(getMode(target)).isEqualTo("2750");
        assertThat(getMode(target.resolve("d=1"))).isEqualTo("700");
        assertThat(getMode(target.resolve("d=2"))).isEqualTo("2750");
        assertThat(getMode(target.resolve("d=1/part-new"))).isEqualTo("600");
        assertThat(getMode(target.resolve("d=2/part-new"))).isEqualTo("600");
        assertThat(target.resolve("d=1/part-old")).doesNotExist();
    }

    @Test
    void appendGivesNewFilesTheGroupOfASetgidDirectory() throws IOException {
        assumeTrue(Files.getAttribute(root, "unix:uid").equals(0), "only root may choose any group");
        for (Path directory : List.of(target, target.resolve("d=1"))) {
            Files.setAttribute(directory, "unix:gid", 4321);
            Files.setAttribute(directory, "unix:mode", 02775);
        }
        publish(List.of());
        for (String name : List.of("d=1/part-new", "d=2", "d=2/part-new")) {
            assertThat(Files.getAttribute(target.resolve(name), "unix:gid"))
                    .as(name)
                    .isEqualTo(4321);
        }
    }

    @Test
    void replaceKeepsAccessAndDefaultAcls() throws Exception {
        String setAcl = "os.setxattr(sys.argv[1], sys.argv[2], bytes.fromhex('" + ACL + "')); print('set')";
        assumeTrue(runPython(setAcl, target, "access").equals("set"), "the file system has no POSIX ACLs");
        runPython(setAcl, target, "default");
        runPython(setAcl, target.resolve("d=1/part-old"), "access");
        publish(List.of(""));
        String getAcl = "print(os.getxattr(sys.argv[1], sys.argv[2]).hex())";
        assertThat(runPython(getAcl, target, "default")).isEqualTo(ACL);
        for (String name : List.of("", "d=2", "d=1/part-new")) {
            assertThat(runPython(getAcl, target.resolve(name), "access"))
                    .as(name)
                    .isEqualTo(ACL);
        }
        assertThat(target.resolve("d=1/part-new")).hasContent("new");
    }

    private static String runPython(String code, Path path, String aclType) throws Exception {
        Process process = new ProcessBuilder(
                        "python3", "-c", "import os, sys; " + code, path.toString(), "system.posix_acl_" + aclType)
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        process.waitFor();
        return output;
    }
}
