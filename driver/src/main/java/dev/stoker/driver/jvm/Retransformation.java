package dev.stoker.driver.jvm;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.Set;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassVisitor;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.jspecify.annotations.Nullable;

/** Changes the methods of classes that are already loaded. */
public final class Retransformation implements ClassFileTransformer {
    /** Gives the visitor through which a method's code is to pass on its way to {@code body}. */
    public interface Change {
        MethodVisitor of(Class<?> type, int access, String method, String descriptor, MethodVisitor body);
    }

    private final Set<Class<?>> classes;
    private final Change change;
    private final Set<Class<?>> done = new HashSet<>();

    private Retransformation(Set<Class<?>> classes, Change change) {
        this.classes = classes;
        this.change = change;
    }

    /** Changes all the classes, or throws. */
    public static void apply(Instrumentation jvm, Set<Class<?>> classes, Change change) {
        Retransformation transformer = new Retransformation(classes, change);
        jvm.addTransformer(transformer, true);
        try {
            jvm.retransformClasses(classes.toArray(new Class<?>[0]));
        } catch (UnmodifiableClassException refused) {
            throw new IllegalStateException("cannot change " + classes, refused);
        } finally {
            // While a transformer is installed, the JVM reads every archived class from its jar again.
            jvm.removeTransformer(transformer);
        }
        // The JVM ignores what a transformer throws.
        if (!transformer.done.containsAll(classes)) {
            throw new IllegalStateException("of " + classes + " only " + transformer.done + " can be changed");
        }
    }

    @Override
    public byte @Nullable [] transform(
            ClassLoader loader, String name, @Nullable Class<?> type, ProtectionDomain domain, byte[] bytes) {
        if (type == null || !classes.contains(type)) {
            return null;
        }
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String method, String descriptor, String signature, String[] thrown) {
                        MethodVisitor body = super.visitMethod(access, method, descriptor, signature, thrown);
                        return change.of(type, access, method, descriptor, body);
                    }
                },
                0);
        byte[] changed = writer.toByteArray();
        done.add(type);
        return changed;
    }
}
