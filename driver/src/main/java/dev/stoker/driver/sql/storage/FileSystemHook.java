package dev.stoker.driver.sql.storage;

import dev.stoker.driver.guard.Weaver;
import dev.stoker.driver.jvm.Retransformation;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.Type;

/**
 * Recovers paths on an object store when the program first asks Hadoop for that store. Only then are the endpoint and
 * the credentials known, because the program may set them itself.
 */
public final class FileSystemHook {
    private static final ThreadLocal<Boolean> RECOVERING = ThreadLocal.withInitial(() -> false);
    private static final Object LOCK = new Object();

    private static volatile List<Path> pendingPaths = List.of();
    private static boolean installed;

    private FileSystemHook() {}

    /** Replaces the paths that await recovery. */
    static synchronized void register(List<Path> paths) {
        pendingPaths = List.copyOf(paths);
        if (paths.isEmpty() || installed) {
            return;
        }
        Class<?> cache;
        try {
            cache = Class.forName(FileSystem.class.getName() + "$Cache");
        } catch (ClassNotFoundException exception) {
            throw new LinkageError("this Hadoop version has no FileSystem.Cache", exception);
        }
        Retransformation.apply(
                Weaver.getInstrumentation(), Set.of(Path.class, cache), (type, access, method, descriptor, body) -> {
                    if (type == Path.class) {
                        return method.equals("getFileSystem") ? new CallInserter(body, 0) : body;
                    }
                    return method.equals("get") || method.equals("getUnique") ? new CallInserter(body, 1) : body;
                });
        installed = true;
    }

    /** Called by the instrumented methods. {@code location} is a {@link Path} or a {@link URI}. */
    public static void recoverPendingPaths(Object location, Configuration configuration) throws IOException {
        List<Path> paths = pendingPaths;
        if (paths.isEmpty() || RECOVERING.get()) {
            return;
        }
        URI uri = location instanceof Path path ? path.toUri() : (URI) location;
        if (paths.stream().noneMatch(path -> isSameStore(path, uri))) {
            return;
        }
        synchronized (LOCK) {
            RECOVERING.set(true);
            try {
                List<Path> remaining = new ArrayList<>();
                for (Path path : pendingPaths) {
                    if (isSameStore(path, uri)) {
                        Recovery.recoverPattern(path, configuration);
                    } else {
                        remaining.add(path);
                    }
                }
                pendingPaths = List.copyOf(remaining);
            } catch (InterruptedException interrupted) {
                throw new InterruptedIOException("interrupted while recovering an output on " + uri.getAuthority());
            } finally {
                RECOVERING.remove();
            }
        }
    }

    private static boolean isSameStore(Path path, URI uri) {
        return Objects.equals(path.toUri().getScheme(), uri.getScheme())
                && Objects.equals(path.toUri().getAuthority(), uri.getAuthority());
    }

    /** Starts a method with a call of {@link #recoverPendingPaths} on two consecutive local variables. */
    private static final class CallInserter extends MethodVisitor {
        private final int firstVariable;

        CallInserter(MethodVisitor body, int firstVariable) {
            super(Opcodes.ASM9, body);
            this.firstVariable = firstVariable;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            visitVarInsn(Opcodes.ALOAD, firstVariable);
            visitVarInsn(Opcodes.ALOAD, firstVariable + 1);
            visitMethodInsn(
                    Opcodes.INVOKESTATIC,
                    Type.getInternalName(FileSystemHook.class),
                    "recoverPendingPaths",
                    Type.getMethodDescriptor(
                            Type.VOID_TYPE, Type.getType(Object.class), Type.getType(Configuration.class)),
                    false);
        }
    }
}
