package dev.stoker.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TimeZone;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergedJarTest {
    private static final String MULTI_RELEASE =
            "Manifest-Version: 1.0\nMulti-Release: true\nImplementation-Version: 7\n";

    @TempDir
    Path folder;

    private Path jar(String... namesAndTexts) throws IOException {
        Path jar = Files.createTempFile(folder, "library", ".jar");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (int index = 0; index < namesAndTexts.length; index += 2) {
                out.putNextEntry(new ZipEntry(namesAndTexts[index]));
                out.write(namesAndTexts[index + 1].getBytes(UTF_8));
            }
        }
        return jar;
    }

    private Path merge(Path... jars) throws IOException {
        Path target = Files.createTempFile(folder, "merged", ".jar");
        try (MergedJar merged = new MergedJar()) {
            for (Path jar : jars) {
                merged.addAll(jar, name -> true);
            }
            merged.write(target, "Main");
        }
        return target;
    }

    private static String read(Path file, String name) throws IOException {
        try (JarFile jar = new JarFile(file.toFile(), true, ZipFile.OPEN_READ, Runtime.version())) {
            ZipEntry entry = jar.getEntry(name);
            return entry == null ? null : new String(jar.getInputStream(entry).readAllBytes(), UTF_8);
        }
    }

    @Test
    void servicesAndConfigurationsAreJoinedSoThatTheFirstJarStillWins() throws IOException {
        Path merged = merge(
                jar("META-INF/services/S", "a.First", "reference.conf", "\uFEFFx = 1", "plain.txt", "first"),
                jar("META-INF/services/S", "b.Second", "reference.conf", "x = 2", "plain.txt", "second"));
        assertThat(read(merged, "META-INF/services/S")).isEqualTo("a.First\nb.Second");
        assertThat(read(merged, "reference.conf")).isEqualTo("x = 2\nx = 1");
        assertThat(read(merged, "plain.txt")).isEqualTo("first");
    }

    @Test
    void eachClassKeepsTheVersionThatAClassPathWouldGiveIt() throws IOException {
        Path merged = merge(
                jar("p/A.class", "base", "META-INF/versions/11/p/A.class", "never active"),
                jar(
                        JarFile.MANIFEST_NAME,
                        MULTI_RELEASE,
                        "META-INF/versions/9/p/A.class",
                        "hidden",
                        "q/B.class",
                        "base",
                        "META-INF/versions/11/q/B.class",
                        "new"));
        assertThat(read(merged, "p/A.class")).isEqualTo("base");
        assertThat(read(merged, "q/B.class")).isEqualTo("new");
        assertThat(read(merged, JarFile.MANIFEST_NAME))
                .contains("Main-Class: Main", "Name: q/\r\nImplementation-Version: 7");
    }

    @Test
    void signaturesAndModuleDeclarationsAreDropped() throws IOException {
        Path merged =
                merge(jar("META-INF/BC.SF", "", "META-INF/bc.dsa", "", "module-info.class", "", "keys/a.RSA", ""));
        try (ZipFile zip = new ZipFile(merged.toFile())) {
            assertThat(zip.stream().map(ZipEntry::getName))
                    .containsExactly("META-INF/", JarFile.MANIFEST_NAME, "keys/", "keys/a.RSA");
        }
    }

    @Test
    void theBytesDependOnNeitherTheOrderOfEntriesNorTheTimeZone() throws IOException {
        Path first = merge(jar("a", "1", "b", "2"));
        TimeZone zone = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Auckland"));
        try {
            assertThat(merge(jar("b", "2", "a", "1"))).hasSameBinaryContentAs(first);
        } finally {
            TimeZone.setDefault(zone);
        }
    }
}
