package dev.stoker.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AsideTest {
    @TempDir
    Path folder;

    @Test
    void aFailedWriteKeepsTheOldFileAndLeavesNothing() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "old");
        assertThatThrownBy(() -> Aside.create(file, aside -> {
                    Files.writeString(aside, "half");
                    throw new IOException("disk full");
                }))
                .hasMessage("disk full");
        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("file");
    }

    @Test
    void aFolderAppearsOnlyWhenItIsWhole() throws IOException {
        Path target = folder.resolve("parent/target");
        Aside.create(target, aside -> {
            Files.writeString(Files.createDirectory(aside).resolve("file"), "text");
            assertThat(target).doesNotExist();
        });
        assertThat(target.resolve("file")).hasContent("text");
    }
}
