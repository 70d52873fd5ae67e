package dev.stoker.driver.jvm;

import dev.stoker.protocol.Message;
import dev.stoker.protocol.Program;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassVisitor;
import org.apache.xbean.asm9.Handle;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.Type;
import org.jspecify.annotations.Nullable;

/**
 * Finds, before a run, whether its code changes something that the whole JVM shares and that {@link JvmState} cannot
 * put back. Such a change could come too late for a used JVM, and would reach the runs after it.
 */
public final class SharedState {
    private static final Pattern SETTER =
            Pattern.compile("(set|register|unregister|deregister|add|insert|install|remove|login|load)([A-Z].*)?");

    /** Static methods whose first parameter is what they change. */
    private static final Pattern ACTS_ON_ARGUMENT =
            Pattern.compile("\\((\\[|Ljava/lang/Object;|Ljava/util/(Collection|List|Map|Properties);"
                    + "|Lorg/apache/hadoop/[\\w/]*(Job|JobConf|Configuration);).*");

    private static final Set<String> RESTORED = Set.of(
            "java/util/TimeZone.setDefault",
            "java/util/Locale.setDefault",
            "setDefaultUncaughtExceptionHandler",
            "setActiveSession",
            "setDefaultSession",
            "setRootLevel");

    /** System properties that the JDK or Hadoop reads only once. */
    private static final Pattern READ_ONCE =
            Pattern.compile("(java|javax|sun|jdk|user|file|derby|log4j2?|io\\.netty)\\.[\\w.]+|HADOOP_\\w+");

    /** A JDBC address without a server. */
    private static final Pattern EMBEDDED = Pattern.compile("jdbc:\\w+:(?![^\\s'\"]*(//|@))", Pattern.CASE_INSENSITIVE);

    /** The ways in which Python reaches any static method, with no bytecode to show which. */
    private static final Pattern PAST_PYSPARK = Pattern.compile("\\b(_jvm|_gateway|setSystemProperty)\\b");

    private final Loaders.RunLoader loader;
    private final Map<String, byte[]> unread = new HashMap<>();
    private final Deque<byte[]> reached = new ArrayDeque<>();
    private @Nullable String found;

    private SharedState(Loaders.RunLoader loader) {
        this.loader = loader;
    }

    /** What the run would change, or null. Only classes that the program or its configuration can reach count. */
    public static @Nullable String changedBy(Message.Run run, Loaders.RunLoader loader) throws IOException {
        SharedState scan = new SharedState(loader);
        for (String jar : run.code()) {
            if (Files.isDirectory(Path.of(jar))) {
                scan.reachAll(Path.of(jar));
            } else {
                scan.load(jar);
            }
        }
        List<String> texts = new ArrayList<>(run.conf().values());
        texts.add(run.program().toString());
        if (run.program() instanceof Program.Python python) {
            for (String module : python.modules()) {
                String source = new String(Files.readAllBytes(Path.of(module)), StandardCharsets.UTF_8);
                if (PAST_PYSPARK.matcher(source).find()) {
                    return Path.of(module).getFileName() + " calls the JVM directly";
                }
                texts.add(source);
            }
        }
        texts.forEach(scan::text);
        while (scan.found == null && !scan.reached.isEmpty()) {
            scan.read(scan.reached.pop());
        }
        return scan.found;
    }

    static boolean namesEmbeddedDatabase(String text) {
        return text.contains("jdbc:") && EMBEDDED.matcher(text).find();
    }

    /** Tests come as folders, and their framework finds them by itself. */
    private void reachAll(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".class")).toList()) {
                reached.add(Files.readAllBytes(file));
            }
        }
    }

    private void load(String jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar)) {
            for (ZipEntry entry : zip.stream().toList()) {
                String name = entry.getName();
                if (name.endsWith(".class")) {
                    byte[] bytes = zip.getInputStream(entry).readAllBytes();
                    unread.putIfAbsent(name.substring(0, name.length() - ".class".length()), bytes);
                }
            }
        }
    }

    private void text(String text) {
        if (namesEmbeddedDatabase(text)) {
            found = "it uses an embedded database";
        }
        if (!unread.isEmpty()) {
            for (String word : text.split("[^\\p{javaJavaIdentifierPart}.]+")) {
                reach(word.replace('.', '/'));
            }
        }
    }

    private void reach(String className) {
        byte[] bytes = unread.remove(className);
        if (bytes != null) {
            reached.add(bytes);
        }
    }

    private void read(byte[] bytes) {
        ClassReader reader = new ClassReader(bytes);
        reach(reader.getSuperName());
        List.of(reader.getInterfaces()).forEach(this::reach);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String descriptor, String signature, String[] thrown) {
                        return new Instructions();
                    }
                },
                ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    }

    private final class Instructions extends MethodVisitor {
        private @Nullable String property;

        Instructions() {
            super(Opcodes.ASM9);
        }

        @Override
        public void visitLdcInsn(Object value) {
            if (value instanceof Type type) {
                reach(type.getInternalName());
            } else if (value instanceof String text) {
                text(text);
                property = READ_ONCE.matcher(text).matches() ? text : property;
            }
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            for (Object argument : arguments) {
                if (argument instanceof Handle method) {
                    reach(method.getOwner());
                } else {
                    visitLdcInsn(argument);
                }
            }
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            reach(owner);
            if (opcode == Opcodes.PUTSTATIC && loader.isShared(owner)) {
                found = "it sets " + shortName(owner) + "." + name;
            }
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            reach(owner);
            if (owner.equals("java/lang/System") && name.endsWith("Property")) {
                if (name.equals("setProperty") && property != null) {
                    found = "it sets the system property " + property;
                }
                property = null;
            } else if (changesTheProcess(opcode, owner, name, descriptor) && loader.isShared(owner)) {
                found = "it calls " + shortName(owner) + "." + name;
            }
        }
    }

    /** A setter with no object, or on a Scala object, can only change the process. */
    private static boolean changesTheProcess(int opcode, String owner, String name, String descriptor) {
        if (owner.endsWith("/ShutdownHookManager") || owner.endsWith("/ShutdownHookManager$")) {
            return true;
        }
        return (opcode == Opcodes.INVOKESTATIC || owner.endsWith("$"))
                && (descriptor.endsWith(")V") || owner.equals("java/security/Security"))
                && SETTER.matcher(name).matches()
                && !ACTS_ON_ARGUMENT.matcher(descriptor).matches()
                && !RESTORED.contains(name)
                && !RESTORED.contains(owner + "." + name);
    }

    private static String shortName(String internalName) {
        return internalName.substring(internalName.lastIndexOf('/') + 1).replace("$", "");
    }
}
