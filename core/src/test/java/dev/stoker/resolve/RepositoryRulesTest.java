package dev.stoker.resolve;

import static dev.stoker.store.TestRepository.path;
import static dev.stoker.store.TestRepository.status;
import static dev.stoker.store.TestRepository.zip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.sonatype.plexus.components.cipher.DefaultPlexusCipher;

class RepositoryRulesTest extends Scenario {
    private static final String LOGIN = "Basic " + Base64.getEncoder().encodeToString("ada:hush".getBytes(UTF_8));

    @BeforeEach
    void publish() throws IOException {
        central.library("x:a:1").library("x:b:1");
        corp.library("own:c:1", "x:b:1");
    }

    private static String server(String id, String password) {
        return "<servers><server><id>" + id + "</id><username>ada</username><password>" + password
                + "</password></server></servers>";
    }

    private String profile(String id, String url) {
        return "<profiles><profile><id>work</id><properties><host>" + corp.address()
                + "</host></properties><repositories><repository><id>" + id + "</id><url>" + url
                + "</url></repository></repositories></profile></profiles><activeProfiles><activeProfile>work</activeProfile></activeProfiles>";
    }

    @Test
    void onlyNotFoundMovesOnToTheNextRepository() throws IOException {
        dependWithCorp("maven = \"x:a:1\"");
        corp.always(status(403));
        assertThatThrownBy(this::lock).hasMessageContainingAll("error[unauthorized]", "`corp`", "stoker.toml:7");
        corp.always(status(500));
        assertThatThrownBy(this::lock).hasMessageContainingAll("error[unreachable]", "HTTP 500");
        assertThat(central.paths()).isEmpty();
        corp.always(status(404));
        assertThat(classPath()).containsExactly("x:a:1");
    }

    @Test
    void aBoundDependencyIsSoughtNowhereElseButWhatItNeedsIs() throws IOException {
        dependWithCorp("maven = \"x:a:1\", repository = \"corp\"");
        assertThatThrownBy(this::lock).hasMessageContaining("`x:a:1` was not found");
        dependWithCorp("maven = \"own:c:1\", repository = \"corp\"");
        assertThat(classPath()).containsExactly("own:c:1", "x:b:1");
        assertThat(central.paths()).noneMatch(path -> path.startsWith("x/a") || path.startsWith("own/"));
        emptyCache();
        corp.always(status(404));
        assertThatThrownBy(this::classPath).hasMessageContaining("`own:c:1` was not found");
        assertThat(central.paths()).noneMatch(path -> path.startsWith("own/"));
    }

    @Test
    void aMistypedRepositoryGetsTheNearestName() throws IOException {
        dependWithCorp("maven = \"own:c:1\", repository = \"crop\"");
        assertThatThrownBy(this::lock).hasMessageContainingAll("no repository `crop`", "stoker.toml:7", "`corp`");
    }

    @Test
    void theLockIsTheSameBehindAnyMirror() throws IOException {
        dependWithCorp("maven = \"own:c:1\"");
        lock();
        String direct = Files.readString(lockFile());
        assertThat(direct).doesNotContain("127.0.0.1");
        Files.delete(lockFile());
        emptyCache();
        central.library("own:c:1", "x:b:1");
        rawSettings("<mirrors>" + mirror("all", "*", central) + "</mirrors>");
        lock();
        assertThat(lockFile()).hasContent(direct);
        assertThat(corp.paths()).isEmpty();
        assertThat(central.paths()).doesNotHaveDuplicates();
    }

    @Test
    void anEncryptedPasswordGoesToItsOwnRepositoryAlone() throws Exception {
        DefaultPlexusCipher cipher = new DefaultPlexusCipher();
        settings(server("corp", cipher.encryptAndDecorate("hush", "master")));
        Files.writeString(
                folder.resolve(".m2/settings-security.xml"),
                "<settingsSecurity><master>" + cipher.encryptAndDecorate("master", "settings.security")
                        + "</master></settingsSecurity>");
        corp.require("Authorization", LOGIN);
        dependWithCorp("maven = \"own:c:1\"");
        assertThat(classPath()).containsExactly("own:c:1", "x:b:1");
        assertThat(central.requests()).noneMatch(request -> request.headers().containsKey("Authorization"));
    }

    @Test
    void anActiveProfileAddsARepositoryWhoseHeaderComesFromTheEnvironment() throws IOException {
        settings(profile("work", "${host}")
                + "<servers><server><id>work</id><configuration><httpHeaders><property><name>Private-Token</name>"
                + "<value>${env.TOKEN}</value></property></httpHeaders></configuration></server></servers>");
        corp.require("Private-Token", "hush");
        depend("own:c:1");
        assertThat(classPath()).containsExactly("own:c:1", "x:b:1");
    }

    @Test
    void aManifestCannotClaimTheCredentialsOfAnotherHost() throws IOException {
        settings(server("near", "hush"));
        manifest("[repositories]\nnear = \"" + corp.address() + "\"\n[dependencies]\nc = { maven = \"own:c:1\" }"
                + PIPELINE);
        lock();
        assertThat(corp.requests())
                .isNotEmpty()
                .noneMatch(request -> request.headers().containsKey("Authorization"));
        assertThat(central.requests())
                .isNotEmpty()
                .allMatch(request -> request.headers().containsKey("Authorization"));
    }

    @Test
    void aProxyIsLoggedInToUnlessTheHostIsExempt() throws IOException {
        String proxy = "<proxies><proxy><protocol>http</protocol><host>127.0.0.1</host><port>"
                + corp.address().getPort()
                + "</port><username>ada</username><password>hush</password><nonProxyHosts>%s</nonProxyHosts></proxy></proxies>";
        corp.require("Proxy-Authorization", LOGIN);
        corp.library("x:b:1");
        settings(proxy.formatted("*.example.com"));
        depend("own:c:1");
        lock();
        assertThat(central.paths()).isEmpty();
        emptyCache();
        settings(proxy.formatted("*.example.com|127.*"));
        depend("x:a:1");
        lock();
        assertThat(corp.paths()).isEmpty();
    }

    @Test
    void theSettingsCanTurnTheNetworkOff() throws IOException {
        settings("<offline>true</offline>");
        depend("x:a:1");
        assertThatThrownBy(this::lock).hasMessageContainingAll("error[offline]", "<offline>");
        assertThat(central.paths()).isEmpty();
    }

    @Test
    void noMessageRepeatsAPassword() throws IOException {
        depend("x:absent:1");
        settings("<servers><server><password>hush</pasword></server></servers>");
        assertThatThrownBy(this::lock).hasMessageContaining("settings.xml:1").hasMessageNotContaining("hush");
        String withLogin = central.address().toString().replace("//", "//ada:hush@");
        rawSettings(
                "<mirrors><mirror><id>near</id><mirrorOf>*</mirrorOf><url>" + withLogin + "</url></mirror></mirrors>");
        central.require("Authorization", LOGIN);
        assertThatThrownBy(this::lock).hasMessageContaining("error[not-found]").hasMessageNotContaining("hush");
        manifest("[repositories]\ncorp = \"" + withLogin + "\"\n");
        assertThatThrownBy(this::lock).hasMessageContaining("holds credentials").hasMessageNotContaining("hush");
    }

    @Test
    void badAddressesAreRefusedBeforeAnyRequest() throws IOException {
        manifest("[repositories]\nplain = \"http://repo.example.com\"\nodd = \"repo.example.com\"\n");
        assertThatThrownBy(this::lock)
                .hasMessageContainingAll("`plain` is plain HTTP", "`odd` is not valid\n  --> stoker.toml:6");
    }

    @Test
    void aFolderIsARepositoryEvenOffline() throws IOException {
        Path jar = folder.resolve("local repository").resolve(path("own:d:1-SNAPSHOT", "jar"));
        Files.createDirectories(jar.getParent());
        Files.write(jar, zip("d"));
        Files.writeString(jar.resolveSibling("d-1-SNAPSHOT.pom"), "<project><artifactId>d</artifactId></project>");
        manifest("[repositories]\nlocal = \""
                + folder.resolve("local repository").toUri()
                + "\"\n[dependencies]\nd = { maven = \"own:d:1-SNAPSHOT\" }");
        assertThat(environments(OFFLINE).lock(project()).artifacts()).containsOnlyKeys("own:d:1-SNAPSHOT");
    }

    @Test
    void aJarThatDiffersFromItsPublishedHashIsNotLocked() throws IOException {
        central.file(path("x:a:1", "jar"), zip("damaged"));
        depend("x:a:1");
        assertThatThrownBy(this::lock).hasMessageContainingAll("error[hash-mismatch]", "published SHA-1");
        assertThat(lockFile()).doesNotExist();
    }

    @Test
    void aLoginPageDoesNotStayInTheCache() throws IOException {
        String page = "<html><body>Sign in</body></html>";
        central.file(path("x:a:1", "pom"), page)
                .file(path("x:b:1", "jar"), page)
                .file(path("x:b:1", "jar.sha1"), page);
        depend("x:a:1", "x:b:1");
        assertThatThrownBy(this::lock).hasMessageContainingAll("not a POM", "is not a jar");
        publish();
        assertThat(classPath()).containsExactly("x:a:1", "x:b:1");
    }
}
