package dev.stoker.functions;

import dev.stoker.linkage.ScalaMethods;
import dev.stoker.linkage.ScalaMethods.Declared;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.TypePath;
import org.objectweb.asm.TypeReference;

/** What a class file says of a method's parameters that reflection does not: names, annotations and Scala's types. */
final class ClassFile {
    private final Executable method;
    private final List<String> names = new ArrayList<>();
    private final Set<Integer> nullable = new HashSet<>();

    ClassFile(Executable method) throws IOException {
        this.method = method;
        for (var parameter : method.getParameters()) {
            names.add(parameter.getName());
        }
        String name = method instanceof Constructor<?> ? "<init>" : method.getName();
        String descriptor = method instanceof Method named
                ? Type.getMethodDescriptor(named)
                : Type.getConstructorDescriptor((Constructor<?>) method);
        new ClassReader(bytes(method.getDeclaringClass().getName()))
                .accept(
                        new ClassVisitor(Opcodes.ASM9) {
                            @Override
                            public @Nullable MethodVisitor visitMethod(
                                    int access, String other, String types, String signature, String[] exceptions) {
                                return other.equals(name) && types.equals(descriptor) ? new Parameters() : null;
                            }
                        },
                        ClassReader.SKIP_FRAMES);
    }

    /** As in the source, if the compiler kept them. */
    List<String> names() {
        return names;
    }

    boolean isNullable(int parameter) {
        return nullable.contains(parameter);
    }

    /** Those of the parameters and then of the result; none unless Scala 2 compiled it. */
    List<Declared> scalaTypes() throws IOException {
        String className = method.getDeclaringClass().getName();
        String[] nesting = className.substring(className.lastIndexOf('.') + 1).split("\\$");
        String topLevel = className.substring(0, className.lastIndexOf('.') + 1) + nesting[0];
        String name = method instanceof Constructor<?> ? "<init>" : method.getName();
        byte[] bytes = bytes(topLevel);
        return bytes.length == 0
                ? List.of()
                : ScalaMethods.of(bytes, nesting[nesting.length - 1], name).stream()
                        .filter(types -> types.size() == method.getParameterCount() + 1)
                        .max(Comparator.comparingInt(this::likeness))
                        .orElse(List.of());
    }

    /** Overloads differ in their erased types, which have the names that Scala gives them. */
    private int likeness(List<Declared> types) {
        int same = 0;
        for (int index = 0; index < method.getParameterCount(); index++) {
            Class<?> erased = method.getParameterTypes()[index];
            same += types.get(index).name().equalsIgnoreCase(erased.isArray() ? "Array" : erased.getSimpleName())
                    ? 1
                    : 0;
        }
        return same;
    }

    private byte[] bytes(String className) throws IOException {
        String resource = "/" + className.replace('.', '/') + ".class";
        try (InputStream in = method.getDeclaringClass().getResourceAsStream(resource)) {
            return in == null ? new byte[0] : in.readAllBytes();
        }
    }

    private final class Parameters extends MethodVisitor {
        Parameters() {
            super(Opcodes.ASM9);
        }

        @Override
        public void visitLocalVariable(String name, String type, String signature, Label start, Label end, int slot) {
            int next = Modifier.isStatic(method.getModifiers()) ? 0 : 1;
            for (int index = 0; index < names.size(); index++) {
                if (next == slot && !method.getParameters()[index].isNamePresent()) {
                    names.set(index, name);
                }
                next += Type.getType(method.getParameterTypes()[index]).getSize();
            }
        }

        @Override
        public @Nullable AnnotationVisitor visitParameterAnnotation(int parameter, String type, boolean visible) {
            note(parameter, type);
            return null;
        }

        @Override
        public @Nullable AnnotationVisitor visitTypeAnnotation(
                int place, @Nullable TypePath path, String type, boolean visible) {
            TypeReference reference = new TypeReference(place);
            if (path == null && reference.getSort() == TypeReference.METHOD_FORMAL_PARAMETER) {
                note(reference.getFormalParameterIndex(), type);
            }
            return null;
        }

        private void note(int parameter, String annotation) {
            if (annotation.matches(".*[L/$](Nullable|CheckForNull);")) {
                nullable.add(parameter);
            }
        }
    }
}
