package dev.stoker.driver.jvm;

import java.lang.instrument.Instrumentation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.Type;
import org.jspecify.annotations.Nullable;

/**
 * Makes the few JDK methods that act on the whole process report to the current {@link Activity} first. No other class
 * is changed, and the user's code is not.
 */
public final class Agent {
    /** Read by name from the JDK's classes, which cannot link to this one. */
    public static final BiConsumer<String, Object> HOOK = Activity::observe;

    private Agent() {}

    /** A method to observe, and which of its variables to report: 0 is {@code this}, or a static one's first. */
    private record Point(Activity.Event event, String className, String method, int variable) {}

    /** A JVM that is used once needs only to know when its program exits. */
    public static void premain(@Nullable String mode, Instrumentation instrumentation) throws Exception {
        List<Point> points = List.of(
                new Point(Activity.Event.EXIT, "java.lang.Runtime", "exit", 1),
                new Point(Activity.Event.HALT, "java.lang.Runtime", "halt", 1),
                new Point(Activity.Event.SHUTDOWN_HOOK, "java.lang.Runtime", "addShutdownHook", 1),
                new Point(Activity.Event.PROCESS, "java.lang.ProcessBuilder", "start", 0),
                new Point(Activity.Event.THREAD, "java.lang.Thread", "start", 0),
                new Point(Activity.Event.SOCKET, "java.net.Socket", "connect", 0),
                new Point(Activity.Event.SOCKET, "java.net.ServerSocket", "bind", 0),
                new Point(Activity.Event.SOCKET, "sun.nio.ch.SocketChannelImpl", "connect", 0),
                new Point(Activity.Event.SOCKET, "sun.nio.ch.ServerSocketChannelImpl", "bind", 0),
                new Point(Activity.Event.FILE_LOCK, "sun.nio.ch.FileLockTable", "add", 1),
                new Point(Activity.Event.DATABASE, "java.sql.DriverManager", "getConnection", 0));
        List<Point> wanted = "once".equals(mode) ? points.subList(0, 4) : points;
        Set<Class<?>> classes = new LinkedHashSet<>();
        for (Point point : wanted) {
            classes.add(Class.forName(point.className(), false, ClassLoader.getSystemClassLoader()));
        }
        Set<String> changed = new LinkedHashSet<>();
        Retransformation.apply(instrumentation, classes, (type, access, method, descriptor, body) -> {
            for (Point point : wanted) {
                if (point.className().equals(type.getName()) && point.method().equals(method)) {
                    changed.add(point.className() + "." + method);
                    return new Report(body, point, descriptor.startsWith("(I)"));
                }
            }
            return body;
        });
        if (changed.size() < wanted.size()) {
            throw new IllegalStateException("this Java is not supported: only " + changed + " were found");
        }
    }

    /** Starts a method with {@code Agent.HOOK.accept(event, variable)}. */
    private static final class Report extends MethodVisitor {
        private final Point point;
        private final boolean isInt;

        Report(MethodVisitor body, Point point, boolean isInt) {
            super(Opcodes.ASM9, body);
            this.point = point;
            this.isInt = isInt;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            call(Opcodes.INVOKESTATIC, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
            visitLdcInsn(Agent.class.getName());
            call(Opcodes.INVOKEVIRTUAL, "java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
            visitLdcInsn("HOOK");
            call(Opcodes.INVOKEVIRTUAL, "java/lang/Class", "getField", "(Ljava/lang/String;)Ljava/lang/reflect/Field;");
            visitInsn(Opcodes.ACONST_NULL);
            call(Opcodes.INVOKEVIRTUAL, "java/lang/reflect/Field", "get", "(Ljava/lang/Object;)Ljava/lang/Object;");
            String hook = Type.getInternalName(BiConsumer.class);
            visitTypeInsn(Opcodes.CHECKCAST, hook);
            visitLdcInsn(point.event().name());
            visitVarInsn(isInt ? Opcodes.ILOAD : Opcodes.ALOAD, point.variable());
            if (isInt) {
                call(Opcodes.INVOKESTATIC, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;");
            }
            call(Opcodes.INVOKEINTERFACE, hook, "accept", "(Ljava/lang/Object;Ljava/lang/Object;)V");
        }

        private void call(int opcode, String owner, String method, String descriptor) {
            visitMethodInsn(opcode, owner, method, descriptor, opcode == Opcodes.INVOKEINTERFACE);
        }
    }
}
