package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An installed Stoker, in a folder with a space, used by someone who is not root and has neither the clone nor Maven. */
class InstallIT {

    @TempDir
    static Path folder;

    private static TestProject home;

    @BeforeAll
    static void install() throws Exception {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        home = new TestProject(folder.resolve("Ada's home"));
        try (Stream<Path> built = Files.list(TestProject.CHECKOUT.resolve("target"))) {
            Path archive = built.filter(file -> file.toString().endsWith(".tar.gz"))
                    .findFirst()
                    .orElseThrow();
            Files.copy(archive, home.path("release.tar.gz"));
        }
        // Stands in front of any Maven.
        home.file("tools/mvn", "#!/bin/sh\nexit 99\n")
                .path("tools/mvn")
                .toFile()
                .setExecutable(true, false);
        for (String setting : List.of(".m2/settings.xml", ".config/pip/pip.conf", ".config/uv/uv.toml")) {
            Path file = Path.of(System.getProperty("user.home"), setting);
            if (Files.exists(file)) {
                home.file(setting, Files.readAllBytes(file));
            }
        }
        if (isRoot()) {
            home.startProgram(List.of("chown", "-R", "65534:65534", "."))
                    .finish()
                    .succeeds();
        }
        shell(
                        "tar xzf release.tar.gz && stoker-*/bin/stoker -V && stoker-*/install.sh --prefix \"$HOME/my tools\" && rm -r stoker-*")
                .succeeds()
                .says("Installed stoker");
    }

    @AfterAll
    static void stop() throws Exception {
        shell("for project in */stoker.toml; do stoker -C \"${project%/*}\" driver stop; done; true");
    }

    private static boolean isRoot() {
        return new com.sun.security.auth.module.UnixSystem().getUid() == 0;
    }

    private static Outcome shell(String script) throws Exception {
        List<String> command = new ArrayList<>(
                isRoot() ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups") : List.of());
        String path = home.path("my tools/bin") + ":" + home.path("tools") + ":" + System.getenv("PATH");
        command.addAll(List.of(
                "env",
                "-u",
                "STOKER_CACHE_DIR",
                "-u",
                "XDG_CACHE_HOME",
                "-u",
                "STOKER_DRIVER_DIR",
                "-u",
                "STOKER_DATA_DIR"));
        command.addAll(List.of("HOME=" + home.path(""), "PATH=" + path, "bash", "-c", script));
        return home.startProgram(command).finish();
    }

    @Test
    void theShellCompletesCommandsOptionsAndNames() throws Exception {
        String complete = """
                stoker -q init typing; cd typing
                . "$HOME/my tools/share/bash-completion/completions/stoker"
                offer() { COMP_WORDS=(stoker "$@"); COMP_CWORD=$#; _stoker stoker; echo "${COMPREPLY[*]}"; }
                offer upg; offer cache ''; offer run --col; offer run t; offer upgrade --to 4.1; offer -C /nowhere run ''
                """;
        shell(complete).succeeds().prints("upgrade", "info prune", "--cold", "totals", "4.1.4", "");
    }

    @Test
    void zshAndFishCompleteToo() throws Exception {
        boolean present = shell("command -v zsh && command -v fish").status() == 0;
        assumeTrue(present || System.getenv("CI") != null, "zsh or fish is not installed");
        home.file("typed.zsh", """
                zmodload zsh/zpty
                zpty terminal zsh -f -i
                zpty -w terminal 'fpath=("$HOME/my tools/share/zsh/site-functions" $fpath); autoload compinit; compinit -u -D'
                zpty -w terminal $'stoker runt\\tli\\t--js\\t> listed; exit'
                zpty -r terminal > /dev/null
                cat listed
                """);
        assertThat(shell("zsh -f typed.zsh").succeeds().out()).contains("\"runtime\" : \"3.5.5\"");

        home.file("typed.fish", """
                source "$HOME/my tools/share/fish/vendor_completions.d/stoker.fish"
                for line in 'stoker upg' 'stoker cache pr' 'stoker run --col'
                    complete -C $line
                end
                """);
        shell("fish --no-config typed.fish").succeeds().prints("upgrade", "prune", "--cold");
    }

    @Test
    void aCloneInstallsOverAnEarlierCopy() throws Exception {
        installFromClone();
        installFromClone();
        assertThat(home.path("cloned tools/lib").toFile().list()).containsExactly("stoker");
        assertThat(shell("'cloned tools/bin/stoker' schema").succeeds().jsonObject())
                .containsKey("definitions");
    }

    /** The clone is built already, since this user has no Maven. It is gone afterwards. */
    private static void installFromClone() throws Exception {
        String pack =
                "cd \"$1\" && tar cf \"$2\" --format=posix stoker install.sh pom.xml */pom.xml */src/main target/home";
        home.startProgram(List.of(
                        "sh",
                        "-c",
                        pack,
                        "sh",
                        TestProject.CHECKOUT.toString(),
                        home.path("clone.tar").toString()))
                .finish()
                .succeeds();
        shell(
                        "mkdir 'a clone' && tar xf clone.tar -C 'a clone' && 'a clone/install.sh' --prefix 'cloned tools' && rm -rf 'a clone'")
                .succeeds();
    }

    @Test
    @Tag("full")
    void everyLanguageStartsAndRunsAndTheCacheCanBePrunedUnderARun() throws Exception {
        installFromClone();
        for (String language : List.of("sql", "java", "scala", "python")) {
            for (String tools : List.of("my", "cloned")) {
                shell(
                                "PATH=$HOME/'%1$s tools'/bin:$PATH; stoker init --language %2$s '%1$s %2$s' && cd '%1$s %2$s' && stoker run"
                                        .formatted(tools, language))
                        .succeeds()
                        .says("Finished");
            }
        }
        shell("""
                cd 'my sql'; stoker run --cold & until stoker runs | grep -q running; do sleep 0.1; done
                stoker cache prune --all && wait $!""").succeeds();
        shell("stoker cache prune --all && stoker -C 'my java' run").succeeds().says("Pruned", "Fetching runtime");
    }
}
