package dev.stoker.driver.sql.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * Gives staged files and directories the mode, owner, group and ACL of those that they replace or join. A new partition
 * takes those of its parent directory.
 */
final class Permissions {
    private static final int SETGID = 02000;
    private static final int OWNER_ACCESS = 0700;

    private final FileSystem fileSystem;
    private final Path target;

    Permissions(FileSystem fileSystem, Path target) {
        this.fileSystem = fileSystem;
        this.target = target;
    }

    /** Whether the target exists, on a file system that has permissions. */
    boolean isApplicable() throws IOException {
        return (Locations.isLocal(target)
                        || fileSystem.hasPathCapability(target, CommonPathCapabilities.FS_PERMISSIONS))
                && fileSystem.exists(target);
    }

    /** Creates {@code directory} as private as the target. Files created under it inherit the target's default ACL. */
    void createWorkDirectory(Path directory) throws IOException {
        if (Locations.isLocal(target)) {
            copyLocal(toLocal(target), toLocal(directory));
            Files.setAttribute(toLocal(directory), "unix:mode", getMode(toLocal(target)) | OWNER_ACCESS);
        } else {
            fileSystem.mkdirs(directory);
            applyRemote(fileSystem.getFileStatus(target), fileSystem.getFileStatus(directory));
        }
    }

    /** @param defaultFile the template for files in a directory that has no data file yet */
    void applyToStaged(Path staging, @Nullable Path defaultFile) throws IOException {
        applyToDirectory(staging, target, target, defaultFile);
    }

    private void applyToDirectory(Path staged, Path destination, Path parentTemplate, @Nullable Path defaultFile)
            throws IOException {
        Path template = fileSystem.exists(destination) ? destination : parentTemplate;
        Path fileTemplate = Locations.children(fileSystem, destination).stream()
                .filter(child -> child.isFile() && !child.getPath().getName().matches("(?s)[._].*"))
                .min(Comparator.comparingLong(FileStatus::getLen))
                .map(FileStatus::getPath)
                .orElse(defaultFile);
        List<FileStatus> children = Locations.children(fileSystem, staged);
        for (FileStatus child : children) {
            if (child.isDirectory()) {
                Path counterpart = Locations.child(destination, child.getPath().getName());
                applyToDirectory(child.getPath(), counterpart, template, fileTemplate);
            }
        }
        List<FileStatus> files = children.stream().filter(FileStatus::isFile).toList();
        if (Locations.isLocal(target)) {
            applyToLocalFiles(files, toLocal(template), fileTemplate == null ? null : toLocal(fileTemplate));
            recreateLocalDirectory(toLocal(staged), toLocal(template), children);
            return;
        }
        if (fileTemplate != null) {
            FileStatus status = fileSystem.getFileStatus(fileTemplate);
            for (FileStatus file : files) {
                applyRemote(status, file);
            }
        }
        applyRemote(fileSystem.getFileStatus(template), fileSystem.getFileStatus(staged));
    }

    /** Java cannot set a POSIX ACL, but it copies one with a file's extended attributes. */
    private static void recreateLocalDirectory(
            java.nio.file.Path directory, java.nio.file.Path template, List<FileStatus> children) throws IOException {
        java.nio.file.Path copy = directory.resolveSibling("." + UUID.randomUUID());
        copyLocal(template, copy);
        for (FileStatus child : children) {
            Files.move(toLocal(child.getPath()), copy.resolve(child.getPath().getName()));
        }
        Files.move(copy, directory, StandardCopyOption.REPLACE_EXISTING);
    }

    private static void applyToLocalFiles(
            List<FileStatus> files, java.nio.file.Path directory, java.nio.file.@Nullable Path template)
            throws IOException {
        java.nio.file.Path emptyTemplate = null;
        for (FileStatus status : files) {
            java.nio.file.Path file = toLocal(status.getPath());
            // An ACL can grant more than the mode shows only if its mask, in the group's bits, exceeds the others'
            // bits.
            if (template != null && hasGroupPrivileges(getMode(template)) && Files.isWritable(template)) {
                if (emptyTemplate == null) {
                    emptyTemplate = file.resolveSibling("." + UUID.randomUUID());
                    copyLocal(template, emptyTemplate);
                    Files.write(emptyTemplate, new byte[0]);
                }
                rewriteLocalFile(file, emptyTemplate);
            } else if (template != null) {
                applyLocal(template, file);
            }
            if ((getMode(directory) & SETGID) != 0) {
                setLocalGroup(file, Files.getAttribute(directory, "unix:gid"), getMode(file));
            }
        }
        if (emptyTemplate != null) {
            Files.delete(emptyTemplate);
        }
    }

    private static void rewriteLocalFile(java.nio.file.Path file, java.nio.file.Path emptyTemplate) throws IOException {
        java.nio.file.Path copy = file.resolveSibling("." + UUID.randomUUID());
        copyLocal(emptyTemplate, copy);
        try (OutputStream out = Files.newOutputStream(copy)) {
            Files.copy(file, out);
        }
        Files.move(copy, file, StandardCopyOption.REPLACE_EXISTING);
    }

    private static void copyLocal(java.nio.file.Path template, java.nio.file.Path copy) throws IOException {
        Files.copy(template, copy, StandardCopyOption.COPY_ATTRIBUTES);
        // Java skips the group and the mode if it cannot set the owner.
        applyLocal(template, copy);
    }

    private static void applyLocal(java.nio.file.Path template, java.nio.file.Path path) throws IOException {
        Map<String, Object> expected = Files.readAttributes(template, "unix:uid,gid");
        Map<String, Object> actual = Files.readAttributes(path, "unix:uid,gid");
        int mode = getMode(template);
        if (!expected.equals(actual)) {
            setLocalGroup(path, Files.getAttribute(template, "unix:gid"), mode);
            try {
                Files.setAttribute(path, "unix:uid", Files.getAttribute(template, "unix:uid"));
            } catch (FileSystemException notSuperuser) {
                // The writer stays the owner, as for any file that it creates.
            }
        }
        if (getMode(path) != mode) {
            Files.setAttribute(path, "unix:mode", mode);
        }
    }

    private static void setLocalGroup(java.nio.file.Path path, Object group, int mode) throws IOException {
        try {
            if (!group.equals(Files.getAttribute(path, "unix:gid"))) {
                Files.setAttribute(path, "unix:gid", group);
            }
        } catch (FileSystemException notMember) {
            requireNoGroupPrivileges(mode, group, notMember);
        }
    }

    private void applyRemote(FileStatus template, FileStatus status) throws IOException {
        Path path = status.getPath();
        if (template.hasAcl()) {
            fileSystem.removeAcl(path);
            fileSystem.modifyAclEntries(
                    path, fileSystem.getAclStatus(template.getPath()).getEntries());
        }
        if (template.hasAcl() || !template.getPermission().equals(status.getPermission())) {
            fileSystem.setPermission(path, template.getPermission());
        }
        if (!template.getGroup().equals(status.getGroup())) {
            try {
                fileSystem.setOwner(path, null, template.getGroup());
            } catch (AccessControlException notMember) {
                requireNoGroupPrivileges(template.getPermission().toShort(), template.getGroup(), notMember);
            }
        }
    }

    /** The rights of the output's group must not pass to the writer's group. */
    private static void requireNoGroupPrivileges(int mode, Object group, IOException cause) throws IOException {
        if (hasGroupPrivileges(mode)) {
            throw new IOException(
                    "cannot give the new files the output's group " + group + "; run as a member of that group", cause);
        }
    }

    private static boolean hasGroupPrivileges(int mode) {
        return ((mode >> 3) & ~mode & 07) != 0;
    }

    private static int getMode(java.nio.file.Path path) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:mode") & 07777;
    }

    private static java.nio.file.Path toLocal(Path path) {
        return Locations.local(path).toPath();
    }
}
