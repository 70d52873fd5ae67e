package dev.stoker.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.build.Archive;
import dev.stoker.build.Content;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestFolderTest {
    @TempDir
    Path root;

    private String jar(String name) throws IOException {
        Path file = root.resolve(name + ".jar");
        try (Archive archive = new Archive(file)) {
            archive.add("META-INF/services/shop.Rule", new Content.Generated("shop." + name));
            archive.add("shop.properties", new Content.Generated(name));
        }
        return file.toString();
    }

    @Test
    void testsSeeTheProvidersOfEveryTreeAndTheFirstOfAnyOtherFile() throws IOException {
        TestFolder folder = new TestFolder(root, "job");

        folder.unpack(List.of(jar("Tests"), jar("Own"), jar("Shared")));

        assertThat(folder.classes().resolve("META-INF/services/shop.Rule")).hasContent("shop.Own\nshop.Shared");
        assertThat(folder.classes().resolve("shop.properties")).hasContent("Own");
    }
}
