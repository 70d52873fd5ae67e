package dev.stoker.resolve;

import static dev.stoker.store.TestRepository.dependencies;
import static dev.stoker.store.TestRepository.path;
import static dev.stoker.store.TestRepository.xml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.maven.Platform;
import dev.stoker.project.Lock;
import dev.stoker.store.TestRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ResolutionTest extends Scenario {
    private static final String POM = "<packaging>pom</packaging>";

    private void versions(String folder, String... versions) {
        central.file(
                folder + "/maven-metadata.xml",
                Stream.of(versions)
                        .collect(Collectors.joining(
                                "</version><version>",
                                "<metadata><versioning><versions><version>",
                                "</version></versions></versioning></metadata>")));
    }

    private List<String> classPath(Platform platform) throws IOException {
        Lock lock = lock();
        return new ClassPath(lock, lock.resolutions().get(0), platform)
                .libraries(cache()).stream().map(Library::coordinates).toList();
    }

    @Test
    void onlyWhatIsNeededAtRunTimeComesAlong() throws IOException {
        central.library(
                        "x:a:1",
                        "x:b:1",
                        "x:c:1<scope>runtime</scope>",
                        "x:no:1<scope>test</scope>",
                        "x:no2:1<scope>provided</scope>",
                        "x:no3:1<optional>true</optional>",
                        "x:no4:1<type>zip</type>")
                .library("x:b:1", "x:d:1")
                .library("x:c:1")
                .library("x:d:1");
        depend("x:a:1", "x:d:1");
        List<Library> libraries = environment(ONLINE, "main").libraries();
        assertThat(libraries).extracting(Library::coordinates).containsExactly("x:a:1", "x:d:1", "x:b:1", "x:c:1");
        assertThat(libraries.get(0).needs()).containsExactly("x:b:1", "x:c:1");
        assertThat(libraries.get(0).file()).hasFileName("a-1.jar").exists();
        assertThat(libraries.get(1).broughtBy()).containsExactly("d0", "d1");
        assertThat(central.paths()).noneMatch(path -> path.startsWith("x/no"));
    }

    @Test
    void theHighestVersionWinsUnlessTheManifestNamesOne() throws IOException {
        central.library("x:a:1", "x:shared:1.9", "x:b:1")
                .library("x:b:1", "x:shared:1.10")
                .library("x:shared:1.9", "x:old:1", "x:both:1")
                .library("x:shared:1.10", "x:both:1")
                .library("x:both:1", "x:deep:1")
                .library("x:deep:1")
                .library("x:old:1");
        depend("x:a:1");
        assertThat(classPath()).containsExactly("x:a:1", "x:shared:1.10", "x:b:1", "x:both:1", "x:deep:1");
        assertThat(central.paths()).doesNotContain(path("x:shared:1.9", "jar"), path("x:old:1", "jar"));
        depend("x:a:1", "x:shared:1.9");
        assertThat(classPath()).contains("x:shared:1.9", "x:old:1").doesNotContain("x:shared:1.10");
    }

    @Test
    void aVersionThatLosesNeedNotExist() throws IOException {
        central.library("x:a:1", "x:c:1", "x:b:1").library("x:b:1", "x:c:2").library("x:c:2");
        depend("x:a:1");
        assertThat(classPath()).containsExactly("x:a:1", "x:c:2", "x:b:1");
    }

    @Test
    void librariesMayNeedEachOther() throws IOException {
        central.library("x:a:1", "x:b:1").library("x:b:1", "x:c:1").library("x:c:1", "x:a:1", "x:b:1");
        depend("x:a:1");
        assertThat(classPath()).containsExactly("x:a:1", "x:b:1", "x:c:1");
    }

    @Test
    void excludedLibrariesAreNotAskedFor() throws IOException {
        central.library("x:a:1", "x:b:1<exclusions><exclusion>" + xml("y:c:") + "</exclusion></exclusions>")
                .library("x:b:1", "y:c:1", "z:d_2.12:1", "w:e:1");
        manifest("[dependencies]\na = { maven = \"x:a:1\", exclude = [\"z:d_{scala}\", \"w:*\"] }" + PIPELINE);
        assertThat(classPath()).containsExactly("x:a:1", "x:b:1");
        assertThat(central.paths()).noneMatch(path -> path.matches("[yzw]/.*"));
    }

    @Test
    void whatTheRuntimeShipsCostsNoRequest() throws IOException {
        central.library(
                "x:a:1",
                "json:bind:2.15",
                "org.apache.spark:spark-sql_2.13:3.3.0",
                "org.scala-lang:scala-library:[2.12,)",
                "org.apache.hadoop:hadoop-common:2.7.0",
                "org.slf4j:slf4j-simple:1.7.0");
        depend("x:a:1", "org.slf4j:slf4j-api:2.1.0");
        Lock lock = lock();
        assertThat(central.paths()).allMatch(path -> path.startsWith("x/a/"));
        assertThat(lock.resolutions().get(0).roots().get(1).provided())
                .isEqualTo(new Lock.Provided("org.slf4j:slf4j-api:2.1.0", "org.slf4j:slf4j-api:2.0.7"));
        assertThat(environment(ONLINE, "main").libraries())
                .singleElement()
                .satisfies(library -> assertThat(library.provided())
                        .hasSize(5)
                        .contains(
                                new Lock.Provided(
                                        "org.apache.spark:spark-sql_2.13:3.3.0",
                                        "org.apache.spark:spark-sql_2.12:3.5.5"),
                                new Lock.Provided(
                                        "org.apache.hadoop:hadoop-common:2.7.0",
                                        "org.apache.hadoop:hadoop-client-api:3.3.4")));
    }

    @Test
    void theRuntimesVersionGetsItsOwnCopyWhenItsSubtreeDiffers() throws IOException {
        central.library("json:core:2.19");
        depend("json:bind:2.15", "json:core:2.19");
        List<Library> libraries = environment(ONLINE, "main").libraries();
        assertThat(libraries).extracting(Library::coordinates).containsExactly("json:bind:2.15", "json:core:2.19");
        assertThat(libraries.get(0).needs()).containsExactly("json:core:2.19");
    }

    @Test
    void anOlderRequestDoesNotDowngradeWhatTheRuntimesJarNeeds() throws IOException {
        central.library("x:a:1", "json:core:2.10", "json:bind:2.15").library("json:core:2.10");
        depend("x:a:1");
        assertThat(classPath()).containsExactly("x:a:1");
    }

    @Test
    void placeholdersFollowTheRuntimeAndAnotherRuntimeLeavesTheLockAlone() throws IOException {
        central.library("x:a_2.12:3.5.5", "json:core:2.15")
                .library("x:a_2.13:4.1.4", "json:core:2.15")
                .library("json:core:2.15")
                .library("x:h:3.3.4");
        depend("x:a_{scala}:{spark}", "x:h:{hadoop}");
        assertThat(classPath()).containsExactly("x:a_2.12:3.5.5", "x:h:3.3.4");
        String locked = Files.readString(lockFile());
        Environment other = environments(LOCKED)
                .environment(project(), lock(), project().pipeline("main"), catalog.get("4.1.4", null));
        assertThat(coordinates(other)).containsExactly("x:a_2.13:4.1.4", "x:h:3.3.4", "json:core:2.15");
        assertThat(lockFile()).hasContent(locked);
    }

    @Test
    void parentsImportsAndPropertiesGiveVersions() throws IOException {
        central.pom("x:bom:1", POM + "<dependencyManagement>" + dependencies("x:b:7") + "</dependencyManagement>")
                .pom(
                        "x:parent:1",
                        POM + "<properties><c>1</c></properties><dependencyManagement>"
                                + dependencies("x:bom:1<type>pom</type><scope>import</scope>", "x:c:${c}")
                                + "</dependencyManagement>")
                .pom(
                        "x:a:1",
                        "<parent>" + xml("x:parent:1") + "</parent><properties><c>8</c></properties>"
                                + dependencies("x:b:", "x:c:"))
                .jar("x:a:1", "a")
                .library("x:b:7")
                .library("x:c:8");
        depend("x:a:1");
        assertThat(classPath()).containsExactly("x:a:1", "x:b:7", "x:c:8");
    }

    @Test
    void aBomInTheManifestSetsTheVersionsThatOthersBring() throws IOException {
        central.pom("x:bom:1", POM + "<dependencyManagement>" + dependencies("x:b:2") + "</dependencyManagement>")
                .library("x:a:1", "x:b:3")
                .library("x:b:2");
        depend("x:bom:1", "x:a:1");
        assertThat(classPath()).containsExactly("x:a:1", "x:b:2");
    }

    @Test
    void aLibraryThatIsOnlyAPomPassesItsDependenciesOn() throws IOException {
        central.library("x:a:1", "x:all:1<type>pom</type>")
                .pom("x:all:1", POM + dependencies("x:b:1"))
                .library("x:b:1");
        depend("x:a:1");
        assertThat(classPath()).containsExactly("x:a:1", "x:b:1");
        assertThat(environment(OFFLINE, "main").libraries().get(0).needs()).containsExactly("x:b:1");
    }

    @Test
    void relocationsAreFollowedAndMeetTheirTarget() throws IOException {
        String moved =
                "<distributionManagement><relocation><groupId>new</groupId></relocation></distributionManagement>";
        central.pom("old:a:1", moved)
                .pom("old:b:1", moved)
                .library("new:a:1", "old:b:1", "x:c:1")
                .library("new:b:1")
                .library("x:c:1", "new:b:2")
                .library("new:b:2");
        depend("old:a:1");
        assertThat(classPath()).containsExactly("new:a:1", "new:b:2", "x:c:1");
    }

    @Test
    void gradleMetadataLeadsFromAnEmptyJarToTheRealOne() throws IOException {
        central.pom("x:a:1", "<!-- do_not_remove: published-with-gradle-metadata -->")
                .file(path("x:a:1", "module"), """
                        {"variants": [
                          {"attributes": {"org.gradle.usage": "java-runtime", "org.gradle.libraryelements": "aar"},
                           "available-at": {"group": "x", "module": "a-android", "version": "1"}},
                          {"attributes": {"org.gradle.usage": "java-runtime", "org.gradle.libraryelements": "jar"},
                           "available-at": {"group": "x", "module": "a-jvm", "version": "1"}}]}""")
                .library("x:a-jvm:1");
        depend("x:a:1");
        assertThat(classPath()).containsExactly("x:a-jvm:1");
    }

    @Test
    void eachPlatformGetsItsNativeJarFromOneLock() throws IOException {
        String profile = "<profile><id>%s</id><activation><os><family>%1$s</family></os></activation>%s</profile>";
        central.pom(
                        "x:a:1",
                        dependencies("x:b:1:${os.detected.classifier}") + "<profiles>"
                                + profile.formatted("windows", dependencies("x:win:1"))
                                + profile.formatted("mac", dependencies("x:mac:1")) + "</profiles>")
                .jar("x:a:1", "a")
                .library("x:win:1")
                .library("x:mac:1")
                .pom("x:b:1", "");
        for (String classifier : List.of("linux-x86_64", "linux-aarch_64", "osx-aarch_64", "windows-x86_64")) {
            central.jar("x:b:1:" + classifier, classifier);
        }
        depend("x:a:1");
        assertThat(classPath(Platform.LINUX_X86_64)).containsExactly("x:a:1", "x:b:1:linux-x86_64");
        assertThat(classPath(Platform.MACOS_AARCH64))
                .containsExactlyInAnyOrder("x:a:1", "x:b:1:osx-aarch_64", "x:mac:1");
        assertThat(classPath(Platform.WINDOWS_X86_64)).containsExactly("x:a:1", "x:b:1:windows-x86_64", "x:win:1");
        assertThat(classPath(Platform.MACOS_X86_64)).containsExactly("x:a:1", "x:mac:1");
        assertThat(warnings).singleElement().asString().contains("x:b:1:osx-x86_64", "macos-x86_64");
    }

    @Test
    void aRangeTakesTheNewestReleaseAndThenKeepsIt() throws IOException {
        central.library("x:a:1", "x:b:[1,2)")
                .library("x:b:1.5")
                .library("x:b:1.6")
                .library("x:c:1");
        versions("x/b", "1.0", "1.5", "1.7-SNAPSHOT", "2.0");
        depend("x:a:1", "json:core:[2,3)");
        assertThat(classPath()).containsExactly("x:a:1", "x:b:1.5");
        versions("x/b", "1.5", "1.6");
        depend("x:a:1", "x:c:1");
        assertThat(classPath()).contains("x:b:1.5");
        Files.delete(lockFile());
        assertThat(classPath()).contains("x:b:1.6");
    }

    @Test
    void rangesThatDisagreeAreSettledByTheManifest() throws IOException {
        central.library("x:a:1", "x:c:[1]")
                .library("x:b:1", "x:c:[2]")
                .library("x:c:1")
                .library("x:c:2");
        depend("x:a:1", "x:b:1");
        assertThatThrownBy(this::lock)
                .hasMessageContainingAll(
                        "error[version-conflict]", "x:a:1 needs [1", "x:b:1 needs [2", "add `x:c:VERSION`");
        depend("x:a:1", "x:b:1", "x:c:2");
        assertThat(classPath()).containsExactly("x:a:1", "x:b:1", "x:c:2");
    }

    @Test
    void aSnapshotIsLockedToItsBuild() throws IOException {
        String listing =
                "<metadata><versioning><snapshot><timestamp>20240101.120000</timestamp><buildNumber>%d</buildNumber></snapshot></versioning></metadata>";
        corp.library("x:a:1-20240101.120000-1")
                .library("x:a:1-20240101.120000-2")
                .file("x/a/1-SNAPSHOT/maven-metadata.xml", listing.formatted(1));
        dependWithCorp("maven = \"x:a:1-SNAPSHOT\"");
        assertThat(classPath()).containsExactly("x:a:1-20240101.120000-1");
        corp.file("x/a/1-SNAPSHOT/maven-metadata.xml", listing.formatted(2));
        dependWithCorp("maven = \"x:a:1-SNAPSHOT\", exclude = [\"y:*\"]");
        assertThat(classPath()).containsExactly("x:a:1-20240101.120000-1");
        Files.delete(lockFile());
        assertThat(classPath()).containsExactly("x:a:1-20240101.120000-2");
    }

    @Test
    void lockTakesSnapshotFromRepositoryWithNewestBuild() throws IOException {
        String metadata = "<metadata><versioning><snapshot><timestamp>%s</timestamp><buildNumber>%d</buildNumber>"
                + "</snapshot></versioning></metadata>";
        try (TestRepository nightly = new TestRepository()) {
            corp.library("x:a:1-20240101.120000-9")
                    .file("x/a/1-SNAPSHOT/maven-metadata.xml", metadata.formatted("20240101.120000", 9));
            nightly.library("x:a:1-20240301.120000-1")
                    .file("x/a/1-SNAPSHOT/maven-metadata.xml", metadata.formatted("20240301.120000", 1));
            dependOnSnapshot(nightly);

            assertThat(classPath()).containsExactly("x:a:1-20240301.120000-1");
        }
    }

    @Test
    void lockTakesNewestSnapshotWhenBuildsHaveNoTimestampInTheirNames() throws IOException {
        String metadata = "<metadata><versioning><lastUpdated>%s</lastUpdated></versioning></metadata>";
        try (TestRepository nightly = new TestRepository()) {
            corp.library("x:a:1-SNAPSHOT")
                    .file("x/a/1-SNAPSHOT/maven-metadata.xml", metadata.formatted("20240101120000"));
            nightly.library("x:a:1-SNAPSHOT")
                    .jar("x:a:1-SNAPSHOT", "newest")
                    .file("x/a/1-SNAPSHOT/maven-metadata.xml", metadata.formatted("20240301120000"));
            dependOnSnapshot(nightly);
            lock();
            emptyCache();

            assertThat(environment(ONLINE, "main").libraries().getFirst().file())
                    .hasBinaryContent(TestRepository.zip("newest"));
        }
    }

    private void dependOnSnapshot(TestRepository nightly) throws IOException {
        manifest("[repositories]\ncorp = \"" + corp.address() + "\"\nnightly = \"" + nightly.address()
                + "\"\n[dependencies]\na = { maven = \"x:a:1-SNAPSHOT\" }" + PIPELINE);
    }

    @Test
    void allMissingLibrariesAreReportedTogetherWithTheWayToThem() throws IOException {
        central.library("x:a:1", "x:b:1").library("x:b:1", "x:gone:1");
        depend("x:a:1", "x:typo:1", "x:c_{scal}:1", "x:d:[1,");
        assertThatThrownBy(this::lock)
                .hasMessageContainingAll(
                        "`x:gone:1` was not found\n  --> stoker.toml:5",
                        "needed by x:b:1\n  needed by x:a:1",
                        "`x:typo:1` was not found\n  --> stoker.toml:6",
                        "invalid coordinates `x:c_{scal}:1`\n  --> stoker.toml:7",
                        "invalid version range in `x:d:[1,`\n  --> stoker.toml:8");
        assertThat(lockFile()).doesNotExist();
    }

    @Test
    void coordinatesInAPomCannotLeaveTheCache() throws IOException {
        central.library("x:a:1", "x:../../b:1");
        depend("x:a:1");
        assertThatThrownBy(this::lock).hasMessageContainingAll("error[invalid-coordinates]", "needed by x:a:1");
    }

    @Test
    void aJarWithoutAPomIsUsedWithAWarning() throws IOException {
        central.jar("x:a:1", "a");
        depend("x:a:1");
        assertThat(classPath()).containsExactly("x:a:1");
        assertThat(warnings).singleElement().asString().contains("has no POM");
    }

    @Test
    void twoVersionsUnderTwoNamesAreRefused() throws IOException {
        central.library("x:a:1").library("x:a:2");
        depend("x:a:1", "x:a:2");
        assertThatThrownBy(this::lock)
                .hasMessageContainingAll("`d0` and `d1` are two versions of x:a", "stoker.toml:6");
    }
}
