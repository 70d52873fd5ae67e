package dev.stoker.driver.guard;

import dev.stoker.driver.jvm.Agent;
import dev.stoker.driver.jvm.Retransformation;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.AbstractFileSystem;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.Type;
import org.jspecify.annotations.Nullable;

/**
 * Wraps methods of Hadoop's file systems and of Spark where they stand. A wrapping class would be named in a setting,
 * which a program can overwrite or never load, and would fail the casts that connectors make. No class is changed before
 * a driver's first trial.
 */
public final class Weaver {
    private static final List<Hook> OF_FILES =
            Stream.of(Hook.values()).filter(Hook::takesPaths).toList();
    private static final Set<Class<?>> WOVEN = Collections.newSetFromMap(new WeakHashMap<>());
    private static @Nullable Instrumentation instrumentation;

    private static volatile boolean attachedLate;

    private Weaver() {}

    /** The driver's entry as a Java agent. */
    public static void premain(@Nullable String mode, Instrumentation given) throws Exception {
        instrumentation = given;
        Agent.premain(mode, given);
    }

    /** The same in a JVM that a cluster has started. */
    public static void agentmain(@Nullable String unused, Instrumentation given) throws Exception {
        premain("once", given);
        attachedLate = true;
    }

    /** The agent's access to this JVM. */
    public static Instrumentation getInstrumentation() {
        return Objects.requireNonNull(instrumentation, "the driver runs without its agent");
    }

    static void weaveSpark() {
        Map<Class<?>, List<Hook>> classes = new LinkedHashMap<>();
        List<Hook> ofRoots =
                Stream.concat(Stream.of(Hook.FILE_SYSTEM), OF_FILES.stream()).toList();
        addAncestry(LocalFileSystem.class, classes);
        addAncestry(RawLocalFileSystem.class, classes);
        classes.put(FileSystem.class, ofRoots);
        classes.put(AbstractFileSystem.class, ofRoots);
        classes.put(SparkContext.class, List.of(Hook.CONTEXT));
        classes.put(SparkSessionExtensions.class, List.of(Hook.SESSION));
        classes.put(org.apache.spark.sql.catalyst.catalog.ExternalCatalogWithListener.class, List.of(Hook.CATALOG));
        classes.put(org.apache.spark.rdd.PairRDDFunctions.class, List.of(Hook.RDD_SAVE));
        try {
            classes.put(
                    Class.forName("org.apache.spark.sql.catalyst.analysis.InvokeProcedures"), List.of(Hook.PROCEDURE));
        } catch (ClassNotFoundException beforeSpark4) {
            // There a procedure is a command like any other.
        }
        weave(classes);
        // There a file system may have been made, and cached, before the guard came.
        for (Class<?> type :
                attachedLate && instrumentation != null ? instrumentation.getAllLoadedClasses() : new Class<?>[0]) {
            if (FileSystem.class.isAssignableFrom(type) || AbstractFileSystem.class.isAssignableFrom(type)) {
                try {
                    weaveFileSystem(type);
                } catch (LinkageError | InternalError unusable) {
                    // A class that does not link has no instance.
                }
            }
        }
    }

    static void weaveFileSystem(Class<?> type) {
        Map<Class<?>, List<Hook>> classes = new LinkedHashMap<>();
        addAncestry(type, classes);
        weave(classes);
    }

    private static void addAncestry(Class<?> type, Map<Class<?>, List<Hook>> classes) {
        for (Class<?> each = type;
                each != FileSystem.class && each != AbstractFileSystem.class;
                each = each.getSuperclass()) {
            classes.put(each, OF_FILES);
        }
    }

    private static synchronized void weave(Map<Class<?>, List<Hook>> classes) {
        classes.keySet().removeAll(WOVEN);
        if (classes.isEmpty()) {
            return;
        }
        Instrumentation jvm = getInstrumentation();
        Map<Class<?>, Set<Hook>> found = new HashMap<>();
        Retransformation.apply(jvm, classes.keySet(), (type, access, method, descriptor, body) -> {
            for (Hook hook : classes.getOrDefault(type, List.of())) {
                if ((access & Opcodes.ACC_STATIC) == 0 && hook.covers(method)) {
                    found.computeIfAbsent(type, key -> new HashSet<>()).add(hook);
                    return new Report(body, hook, method, Type.getArgumentTypes(descriptor));
                }
            }
            return body;
        });
        classes.forEach((type, hooks) -> {
            // A file system need not override any method.
            if (!hooks.stream()
                    .allMatch(hook -> hook.takesPaths()
                            || found.getOrDefault(type, Set.of()).contains(hook))) {
                throw new IllegalStateException("cannot guard " + type);
            }
            WOVEN.add(type);
        });
    }

    /** Calls {@link Guard#observe} at the start of a method, or at the end of a constructor. */
    private static final class Report extends MethodVisitor {
        private final Hook hook;
        private final String method;
        private final Type[] arguments;

        Report(MethodVisitor body, Hook hook, String method, Type[] arguments) {
            super(Opcodes.ASM9, body);
            this.hook = hook;
            this.method = method;
            this.arguments = arguments;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            List<Integer> paths = new ArrayList<>();
            int variable = 1;
            for (Type argument : arguments) {
                if (argument.equals(Type.getType(Path.class))) {
                    paths.add(variable);
                }
                variable += argument.getSize();
            }
            if (hook.takesPaths()) {
                // These only read, or only name, the paths before their last.
                boolean lastAlone = method.equals("copyFromLocalFile") || method.equals("createSymlink");
                paths.stream()
                        .skip(lastAlone ? Math.max(0, paths.size() - 1) : 0)
                        .forEach(this::report);
            } else if (hook != Hook.FILE_SYSTEM) {
                report(arguments.length > 0 && arguments[0].getSort() == Type.OBJECT ? 1 : 0);
            }
        }

        @Override
        public void visitInsn(int opcode) {
            if (hook == Hook.FILE_SYSTEM && opcode == Opcodes.RETURN) {
                report(0);
            }
            super.visitInsn(opcode);
        }

        private void report(int variable) {
            String kind = Type.getDescriptor(Hook.class);
            visitFieldInsn(Opcodes.GETSTATIC, Type.getInternalName(Hook.class), hook.name(), kind);
            visitLdcInsn(method);
            visitVarInsn(Opcodes.ALOAD, 0);
            visitVarInsn(Opcodes.ALOAD, variable);
            visitMethodInsn(
                    Opcodes.INVOKESTATIC,
                    Type.getInternalName(Guard.class),
                    "observe",
                    "(" + kind + "Ljava/lang/String;Ljava/lang/Object;Ljava/lang/Object;)V",
                    false);
        }
    }
}
