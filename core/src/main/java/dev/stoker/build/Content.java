package dev.stoker.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What goes into an entry of a wheel. */
public sealed interface Content {
    InputStream open() throws IOException;

    /** Changes when the content does, and costs no reading. */
    String fingerprint() throws IOException;

    /** Text that Stoker has generated. */
    record Generated(String text) implements Content {
        @Override
        public InputStream open() {
            return new ByteArrayInputStream(text.getBytes(UTF_8));
        }

        @Override
        public String fingerprint() {
            return text;
        }
    }

    /** A file, as it is. */
    record Copied(Path file) implements Content {
        @Override
        public InputStream open() throws IOException {
            return Files.newInputStream(file);
        }

        /** A copy can keep a file's size and time of modification, but not the time at which its inode changed. */
        @Override
        public String fingerprint() throws IOException {
            FileTime changed = (FileTime) Files.getAttribute(file, "unix:ctime");
            return file + " " + Files.size(file) + " " + changed.to(TimeUnit.NANOSECONDS);
        }
    }

    static String fingerprint(Map<String, Content> entries) throws IOException {
        StringBuilder all = new StringBuilder();
        for (Map.Entry<String, Content> entry : entries.entrySet()) {
            all.append(entry.getKey()).append('\0');
            all.append(entry.getValue().fingerprint()).append('\0');
        }
        return all.toString();
    }
}
