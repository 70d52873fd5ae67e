package dev.stoker.resolve;

import static dev.stoker.store.TestRepository.path;
import static dev.stoker.store.TestRepository.status;
import static dev.stoker.store.TestRepository.zip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.project.Lock;
import dev.stoker.project.LockFile;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.SparkRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LockingTest extends Scenario {
    private static final String OTHER = "[pipelines.other]\nlanguage = \"java\"\nmain = \"Other\"\n";

    @BeforeEach
    void publish() throws IOException {
        central.library("x:a:1", "x:b:1", "json:core:2.15")
                .library("x:a:2")
                .library("x:b:1")
                .library("x:c:1");
        depend("x:a:1");
    }

    @Test
    void aLockOfTheFirstVersionOpensAndIsWrittenTheSame() throws IOException {
        String text = """
                {
                  "version": 1,
                  "runtimes": {
                    "3.5.5": "HASH"
                  },
                  "resolutions": [
                    {
                      "runtime": "3.5.5",
                      "used-by": [
                        "pipeline main"
                      ],
                      "dependencies": {
                        "all": {
                          "request": "x:all:1 from corp without y:*",
                          "library": "x:all:1"
                        }
                      },
                      "libraries": {
                        "x:all:1": {
                          "jar": false,
                          "needs": [
                            "x:b:1:linux"
                          ],
                          "provided": {
                            "org.slf4j:slf4j-api:1.7.0": "org.slf4j:slf4j-api:2.0.7"
                          }
                        },
                        "x:b:1:linux": {
                          "platforms": [
                            "linux-x86_64"
                          ]
                        }
                      }
                    }
                  ],
                  "artifacts": {
                    "x:b:1:linux": {
                      "sha256": "HASH",
                      "size": 5,
                      "repository": "corp"
                    }
                  }
                }
                """.replace("HASH", "a".repeat(64));
        Files.writeString(lockFile(), text);
        assertThat(LockFile.bytes(LockFile.read(root))).asString().isEqualTo(text);
    }

    @Test
    void aFullCacheMakesNoRequestAndLeavesTheLockUntouched() throws IOException {
        Environment first = environment(ONLINE, "main");
        Files.setLastModifiedTime(lockFile(), FileTime.fromMillis(1000));
        central.requests().clear();
        assertThat(environment(ONLINE, "main")).isEqualTo(first);
        environments(LOCKED).sync(project(), lock());
        assertThat(central.paths()).isEmpty();
        assertThat(Files.getLastModifiedTime(lockFile()).toMillis()).isEqualTo(1000);
    }

    @Test
    void aLockedProjectFetchesOnlyJars() throws IOException {
        lock();
        emptyCache();
        assertThat(environment(LOCKED, "main").libraries())
                .hasSize(2)
                .allMatch(library -> Files.exists(library.file()));
        assertThat(central.paths()).allMatch(path -> path.endsWith(".jar"));
    }

    @Test
    void pipelinesShareAResolutionAndFetchOnlyTheirOwn() throws IOException {
        manifest(
                "[dependencies]\na = { maven = \"x:a:1\" }\n[dev-dependencies]\nc = { maven = \"x:c:1\" }" + PIPELINE
                        + OTHER
                        + "[pipelines.new]\nlanguage = \"java\"\nmain = \"New\"\nruntime = \"4.1.4\"\ndependencies.a = { maven = \"x:a:2\" }");
        Lock lock = lock();
        assertThat(lock.resolutions())
                .extracting(Lock.Resolution::usedBy)
                .containsExactly(
                        List.of("pipeline main", "pipeline other"),
                        List.of("tests of main", "tests of other"),
                        List.of("pipeline new"),
                        List.of("tests of new"));
        emptyCache();
        assertThat(classPath()).containsExactly("x:a:1", "x:b:1");
        assertThat(central.paths()).doesNotContain(path("x:c:1", "jar"), path("x:a:2", "jar"));
        assertThat(environments(ONLINE).isInstalled(catalog.get("4.1.4", null))).isFalse();
        environments(ONLINE).sync(project(), lock);
        assertThat(central.paths()).contains(path("x:c:1", "jar"), path("x:a:2", "jar"));
        assertThat(environments(ONLINE).isInstalled(catalog.get("4.1.4", null))).isTrue();
    }

    @Test
    void aNewPipelineResolvesNothingThatIsLocked() throws IOException {
        lock();
        emptyCache();
        manifest("[dependencies]\nd0 = { maven = \"x:a:1\" }" + PIPELINE + OTHER);
        assertThat(environments(OFFLINE).lock(project()).resolutions()).hasSize(1);
    }

    @Test
    void lockedSaysWhatDiffersAndWritesNothing() throws IOException {
        assertThatThrownBy(() -> environments(LOCKED).lock(project())).hasMessageContaining("error[lock-missing]");
        lock();
        String before = Files.readString(lockFile());
        manifest("[dependencies]\nd0 = { maven = \"x:a:2\" }\nc = { maven = \"x:c:1\" }" + PIPELINE + OTHER);
        assertThatThrownBy(() -> environments(LOCKED).lock(project()))
                .hasMessageContainingAll(
                        "error[lock-stale]",
                        "`d0` is x:a:2, but locked as x:a:1",
                        "`c` is x:c:1, but not in the lock",
                        "pipeline other: not in the lock");
        assertThat(lockFile()).hasContent(before);
    }

    @Test
    void aRuntimeWithOtherJarsIsNoticed() throws IOException {
        lock();
        catalog = Catalog.of(List.of(runtime("3.5.5", "2.12", "2.16")));
        assertThatThrownBy(() -> environments(LOCKED).lock(project())).hasMessageContaining("lists other jars");
        central.library("json:core:2.15");
        assertThat(classPath()).contains("json:core:2.15");
        assertThat(warnings).containsExactly("runtime 3.5.5 has other jars than when it was locked");
    }

    @Test
    void aSwappedJarIsFatalEvenAfterTheManifestChanges() throws IOException {
        lock();
        emptyCache();
        central.jar("x:b:1", "swapped");
        depend("x:a:1", "x:c:1");
        assertThatThrownBy(this::classPath).hasMessageContainingAll("error[hash-mismatch]", "`x:b:1`", "expected");
        try (var files = Files.walk(cache().root())) {
            assertThat(files).noneMatch(file -> file.endsWith("b-1.jar"));
        }
    }

    @Test
    void offlineUsesTheCacheOrSaysWhatItLacks() throws IOException {
        assertThatThrownBy(() -> environment(OFFLINE, "main")).hasMessageContainingAll("error[offline]", "x:a:1");
        assertThatThrownBy(() -> environments(OFFLINE).home(catalog.get("3.5.5", null)))
                .hasMessageContaining("6 more jars of the runtime 3.5.5");
        assertThat(central.paths()).isEmpty();
        classPath();
        String online = Files.readString(lockFile());
        Files.delete(lockFile());
        central.requests().clear();
        assertThat(coordinates(environment(OFFLINE, "main"))).containsExactly("x:a:1", "x:b:1");
        assertThat(lockFile()).hasContent(online);
        assertThat(central.paths()).isEmpty();
    }

    @Test
    void aLockWithCrlfAndAByteOrderMarkIsUpToDate() throws IOException {
        Lock lock = lock();
        Files.writeString(lockFile(), "\uFEFF" + Files.readString(lockFile()).replace("\n", "\r\n"));
        assertThat(environments(LOCKED).lock(project())).isEqualTo(lock);
    }

    @Test
    void aLockThatCannotBeReadGetsAMessageAndIsKept() throws IOException {
        String hash = lock().artifacts().get("x:a:1").sha256();
        String good = Files.readString(lockFile());
        assertRefused(
                good.replace("  \"runtimes\"", "<<<<<<< HEAD\n  \"runtimes\""),
                "merge-conflict markers\n  --> stoker.lock:3");
        assertRefused(good.replace("\"version\": 1", "\"version\": 2"), "upgrade Stoker");
        assertRefused(good.replace("\"version\": 1", "\"version\": 1, \"repair-policy\": 2"), "upgrade Stoker");
        assertRefused(good.substring(0, 200), "it is not JSON");
        assertRefused("", "error[lock-damaged]");
        assertRefused("[]", "must be an object");
        assertRefused(good.replace(hash, "../" + hash.substring(3)), "is not a SHA-256");
        assertRefused(good.replace("\"x:b:1\": {}", "\"x:z:1\": {}"), "no hash for `x:z:1`");
        assertRefused(good.replace("\"library\": \"x:a:1\"", "\"library\": \"x:z:1\""), "needed but not listed");
    }

    private void assertRefused(String text, String message) throws IOException {
        Files.writeString(lockFile(), text);
        assertThatThrownBy(this::lock).hasMessageContaining(message);
        assertThat(Files.readString(lockFile())).isEqualTo(text);
    }

    @Test
    void aLocalJarIsLockedByItsContent() throws IOException {
        Path jar = Files.write(root.resolve("udfs.jar"), zip("one"));
        manifest("[dependencies]\nudfs = { jar = \"udfs.jar\" }\na = { maven = \"x:a:2\" }" + PIPELINE);
        Library first = environment(ONLINE, "main").libraries().get(0);
        assertThat(first.file()).hasFileName("udfs.jar").startsWith(cache().root());

        FileTime modified = Files.getLastModifiedTime(jar);
        Files.setLastModifiedTime(Files.write(jar, zip("two")), modified);
        assertThatThrownBy(() -> environment(LOCKED, "main")).hasMessageContaining("udfs.jar: its content has changed");
        assertThat(environment(OFFLINE, "main").libraries().get(0).file()).hasBinaryContent(zip("two"));
        assertThat(first.file()).hasBinaryContent(zip("one"));
    }

    @Test
    void localJarsThatAreAbsentOrNoJarsAreReportedTogether() throws IOException {
        Files.writeString(root.resolve("pointer.jar"), "version 1");
        manifest("[dependencies]\na = { jar = \"absent.jar\" }\nb = { jar = \"pointer.jar\" }" + PIPELINE);
        assertThatThrownBy(this::lock)
                .hasMessageContainingAll("no file `absent.jar`\n  --> stoker.toml:5", "`pointer.jar` is not a jar");
    }

    @Test
    void commandsThatShareAnEmptyCacheAllSucceed() throws Exception {
        ExecutorService commands = Executors.newFixedThreadPool(4);
        try {
            Callable<Environment> command = () -> environment(ONLINE, "main");
            for (Future<Environment> each : commands.invokeAll(Collections.nCopies(4, command))) {
                assertThat(each.get()).isEqualTo(environment(OFFLINE, "main"));
            }
        } finally {
            commands.shutdown();
        }
        assertThat(cache().scratch()).isEmptyDirectory();
    }

    @Test
    void aSparkHomeAppearsWholeAndIsMendedWithoutTouchingItsSoundJars() throws IOException {
        SparkRuntime runtime = catalog.get("3.5.5", null);
        central.first(path("json:core:2.15", "jar"), status(404));
        assertThatThrownBy(() -> environments(ONLINE).home(runtime))
                .hasMessageContaining("`json:core:2.15` was not found");
        assertThat(cache().root().resolve("runtimes-v1")).doesNotExist();

        Path home = environments(ONLINE).home(runtime);
        assertThat(home.resolve("RELEASE")).content().startsWith("Spark 3.5.5");
        Path sound = home.resolve("jars/spark-sql_2.12-3.5.5.jar");
        assertThat(Files.isSameFile(sound, runtime.jars().get(0).in(cache()))).isTrue();
        Files.setLastModifiedTime(sound, FileTime.fromMillis(1000));
        Files.writeString(home.resolve("jars/core-2.15.jar"), "cut");
        assertThat(environments(ONLINE).isInstalled(runtime)).isFalse();
        assertThat(environments(ONLINE).home(runtime).resolve("jars/core-2.15.jar"))
                .hasBinaryContent(zip("json:core:2.15"));
        assertThat(Files.getLastModifiedTime(sound).toMillis()).isEqualTo(1000);
    }
}
