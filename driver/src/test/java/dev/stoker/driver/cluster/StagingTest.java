package dev.stoker.driver.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagingTest {
    @TempDir
    Path root;

    private Mailbox createMailbox() throws IOException {
        Configuration hadoop = new Configuration();
        // The cache looks up the current user, which this Hadoop cannot do on the Java of the tests.
        hadoop.setBoolean("fs.file.impl.disable.cache", true);
        return new Staging("file:" + root, hadoop).newMailbox();
    }

    private static Path getDirectory(Mailbox mailbox) {
        return Path.of(URI.create(mailbox.address().split("@", 2)[1]));
    }

    @Test
    void putWorkStoresNoPlaintext() throws IOException {
        Mailbox mailbox = createMailbox();

        mailbox.putWork(new Mailbox.Work(null, List.of("hunter2")));

        assertThat(getDirectory(mailbox).resolve("work"))
                .content(StandardCharsets.ISO_8859_1)
                .doesNotContain("hunter2");
        assertThat(mailbox.work().markers()).containsExactly("hunter2");
    }

    /** An object store reports the present time for every directory. */
    @Test
    void newMailboxSweepsDirectoryWithOldFilesWhenDirectoryTimeIsNew() throws IOException {
        Mailbox abandoned = createMailbox();
        Mailbox active = createMailbox();
        for (Mailbox mailbox : List.of(abandoned, active)) {
            mailbox.putWork(new Mailbox.Work(null, List.of()));
            Files.setLastModifiedTime(
                    getDirectory(mailbox).resolve("work"),
                    FileTime.from(Instant.now().minus(Duration.ofDays(8))));
        }
        Files.createFile(getDirectory(active).resolve("heartbeat"));

        createMailbox();

        assertThat(getDirectory(abandoned)).doesNotExist();
        assertThat(getDirectory(active)).exists();
    }
}
