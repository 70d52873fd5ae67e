package dev.stoker.resolve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.maven.Jar;
import dev.stoker.project.Lock;
import dev.stoker.project.Manifest;
import dev.stoker.project.Project;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.SparkHome;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HotPathTest extends Scenario {
    @Test
    void aFullCacheNeedsNoMavenNoNetworkAndNoHashing() throws Exception {
        catalog = Catalog.builtIn();
        central.library("x:a:1", "x:b:1").library("x:b:1");
        depend("x:a:1");
        lock();
        // Only the sizes of a home's jars are looked at, so sparse files stand in for them.
        SparkRuntime runtime = catalog.get("3.5.5", null);
        Path jars =
                Files.createDirectories(new SparkHome(cache(), runtime).path().resolve("jars"));
        for (Jar jar : runtime.jars()) {
            try (RandomAccessFile file =
                    new RandomAccessFile(jars.resolve(jar.fileName()).toFile(), "rw")) {
                file.setLength(jar.size());
            }
        }
        Process command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-verbose:class",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Command.class.getName(),
                        root.toString(),
                        cache().root().toString(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(command.getInputStream().readAllBytes(), UTF_8);
        assertThat(output.lines().filter(line -> !line.contains("[class,load]")))
                .containsExactly("2 libraries");
        assertThat(output.lines())
                .noneMatch(line -> line.matches(
                        ".* (org.apache.maven|org.eclipse.aether|java.net.Http|java.security.MessageDigest).*"));
        assertThat(command.waitFor()).isZero();
    }

    static final class Command {
        public static void main(String[] arguments) throws IOException {
            Project project = Manifest.read(Path.of(arguments[0]));
            Cache cache = Cache.locate(Map.of("STOKER_CACHE_DIR", arguments[1], "HOME", arguments[2]));
            Environments environments =
                    new Environments(cache, new Policy(false, false), new Warnings(new ArrayList<>()));
            Lock lock = environments.lock(project);
            environments.sync(project, lock);
            Environment environment = environments.environment(
                    project, lock, project.pipeline("main"), Catalog.builtIn().get("3.5.5", null));
            System.out.println(environment.libraries().size() + " libraries");
        }
    }
}
