package dev.stoker.launch;

import dev.stoker.compiler.CompilerMain;
import dev.stoker.compiler.TreeCompiler;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Message;
import dev.stoker.runtime.Jdk;
import java.io.Closeable;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Compiles without a driver, in a process on the JDK that will run the code. Stoker's own would give other bytes than a
 * driver does, show Scala methods that the run lacks, and be too new for the Scala of Spark 3.
 */
public final class Compilers implements Closeable {
    private final Path driverJar;
    private final Map<Jdk, Child> children = new HashMap<>();

    public Compilers(Path driverJar) {
        this.driverJar = driverJar;
    }

    public synchronized Message.Compiled compile(Message.Compile request, Jdk jdk) throws IOException {
        Message.Compiled known = TreeCompiler.known(request, jdk.feature());
        if (known != null) {
            return known;
        }
        Child child = children.get(jdk);
        if (child == null) {
            child = new Child(jdk, driverJar);
            children.put(jdk, child);
        }
        try {
            return child.compile(request);
        } catch (IOException | ClassNotFoundException gone) {
            children.remove(jdk);
            child.process.destroy();
            throw Diagnostic.of(LaunchError.DRIVER_DIED, "the compiler on " + jdk.home() + " died")
                    .hint(
                            "it crashed or was killed, perhaps for want of memory; JAVA_TOOL_OPTIONS sets its -Xmx and -Xss")
                    .exception();
        }
    }

    @Override
    public synchronized void close() {
        for (Child child : children.values()) {
            child.process.destroy();
        }
    }

    private static final class Child {
        private final Process process;
        private final ObjectOutputStream requests;
        private @Nullable ObjectInputStream answers;

        Child(Jdk jdk, Path driverJar) throws IOException {
            process = new ProcessBuilder(
                            jdk.java(),
                            "-XX:TieredStopAtLevel=1",
                            "-XX:+UseSerialGC",
                            "-Xms128m",
                            "-XX:-UsePerfData",
                            "-Xlog:disable",
                            "-cp",
                            driverJar.toString(),
                            CompilerMain.class.getName())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            requests = new ObjectOutputStream(process.getOutputStream());
        }

        Message.Compiled compile(Message.Compile request) throws IOException, ClassNotFoundException {
            requests.writeObject(request);
            requests.flush();
            if (answers == null) {
                answers = new ObjectInputStream(process.getInputStream());
            }
            return (Message.Compiled) answers.readObject();
        }
    }
}
