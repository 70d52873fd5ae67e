package dev.stoker.cli;

import dev.stoker.history.History;
import dev.stoker.history.Status;
import dev.stoker.project.Manifest;
import dev.stoker.protocol.Connection;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Message;
import dev.stoker.protocol.Program;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Goes through what commands do, without Spark or a network. The build runs it, and archives the classes that it loads
 * so that commands start quickly. The build gives it a cache of its own.
 */
public final class Rehearsal {
    /** Packages that only a download or a build needs, and that are loaded without being used. */
    private static final List<String> JDK_PACKAGES = List.of(
            "java.base/sun/security/ssl",
            "java.base/sun/security/x509",
            "java.base/sun/security/util",
            "java.base/sun/security/rsa",
            "java.base/sun/security/provider",
            "java.base/sun/security/validator",
            "java.base/com/sun/crypto/provider",
            "java.base/javax/crypto",
            "java.base/javax/net",
            "java.base/java/security",
            "java.base/sun/net/www",
            "java.base/sun/security/ec");

    private static final List<String> OWN_PACKAGES =
            List.of("dev", "org/eclipse/aether", "org/apache/maven", "org/codehaus", "org/objectweb");

    private Rehearsal() {}

    public static void main(String[] arguments) throws IOException {
        Path root = Files.createTempDirectory("stoker");
        try {
            commands(root);
            conversation(root);
        } finally {
            Aside.delete(root);
        }
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(System.getProperty("java.class.path")))) {
            for (String name : OWN_PACKAGES) {
                load(jar.getPath("/"), name);
            }
        }
        Path modules = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules");
        for (String name : JDK_PACKAGES) {
            load(modules.resolve(name.substring(0, name.indexOf('/'))), name.substring(name.indexOf('/') + 1));
        }
    }

    private static void commands(Path root) throws IOException {
        stoker(root, "init");
        Files.writeString(
                root.resolve("stoker.toml"),
                Files.readString(root.resolve("stoker.toml"))
                        + "outputs.totals = { path = \"out/{params.day}\" }\nparams = { day = \"{run.time-1d:yyyy-MM-dd}\" }\n");
        try (History history = History.open(root, Cache.locate(System.getenv()));
                History.Entry entry = history.begin(new History.Start(
                        "totals", "", null, Instant.now(), Map.of("a", "b"), Map.of("a", List.of(""))))) {
            entry.finish(Status.SUCCEEDED, true, 0, null);
        }
        for (String line : List.of(
                "lock",
                "sync",
                "check --json",
                "run --at 2027-01-01",
                "runs",
                "runs --json",
                "logs",
                "env",
                "runtime list",
                "driver status",
                "help")) {
            stoker(root, line);
        }
    }

    private static void stoker(Path root, String line) {
        List<String> words = new ArrayList<>(List.of("-C", root.toString(), "--offline"));
        words.addAll(List.of(line.split(" ")));
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), true, StandardCharsets.UTF_8);
        Main.run(words, new Shell(nowhere, nowhere, false, false));
    }

    private static void conversation(Path root) throws IOException {
        UnixDomainSocketAddress address = UnixDomainSocketAddress.of(root.resolve("socket"));
        Program program =
                new Program.Sql("", "", Manifest.read(root).pipeline("totals").inputs(), List.of(), Map.of());
        List<Message> messages = List.of(
                new Message.Compile("", List.of(new Message.Tree("", List.of(), "")), new ArrayList<>()),
                new Message.Compiled(List.of(new Message.Jar("", "", 0, 0)), List.of()),
                new Message.Run(program, List.of(), List.of(), List.of(), List.of(), Map.of(), Map.of(), List.of()),
                new Message.Finished(0, false, List.of(Diagnostic.of(CliError.USAGE, "")), null));
        try (ServerSocketChannel server =
                        ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
                Connection near = new Connection(SocketChannel.open(address));
                Connection far = new Connection(server.accept())) {
            for (Message message : messages) {
                near.send(message);
                far.receive();
            }
        }
    }

    private static void load(Path base, String folder) throws IOException {
        if (!Files.exists(base.resolve(folder))) {
            return;
        }
        try (Stream<Path> files = Files.walk(base.resolve(folder))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                String name =
                        base.relativize(file).toString().replace(".class", "").replace('/', '.');
                try {
                    Class.forName(name, false, ClassLoader.getSystemClassLoader());
                } catch (ClassNotFoundException | LinkageError optional) {
                    // It needs a library that Stoker does not ship, so no command loads it either.
                }
            }
        }
    }
}
