package dev.stoker.linkage;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** A class, as far as linking goes. */
final class Shape {
    /** The method by which a data source gives the name of its format. */
    static final String SHORT_NAME = "shortName()Ljava/lang/String;";

    enum Origin {
        JDK,
        RUNTIME,
        /** A library that is loaded with the runtime's jars, ahead of them. */
        FIRST,
        LIBRARY,
        CODE
    }

    /**
     * @param selector a method's name and descriptor; a field has a colon between the two
     * @param uses what its code does, if that was read
     */
    record Member(Shape owner, String selector, int access, List<Use> uses) {
        boolean is(int flags) {
            return (access & flags) != 0;
        }

        boolean isVirtual() {
            return !is(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE) && selector.indexOf('(') > 0 && !isConstructor();
        }

        boolean isConstructor() {
            return selector.startsWith("<init>");
        }
    }

    final String name;
    final Origin origin;
    final Path jar;
    final int java;
    /** Its superclass, if it has one, and then its interfaces. */
    final List<String> parents = new ArrayList<>();

    final Map<String, Member> members = new LinkedHashMap<>();
    private final int access;

    /** The code is read only if {@code withCode}, and then only for classes that the pipeline brings. */
    Shape(String name, Pool pool, Origin origin, Path jar, boolean withCode) {
        ClassReader reader = pool.reader();
        this.name = name;
        this.origin = origin;
        this.jar = jar;
        this.java = pool.java();
        this.access = reader.getAccess();
        if (reader.getSuperName() != null) {
            parents.add(reader.getSuperName());
        }
        parents.addAll(List.of(reader.getInterfaces()));
        int skipped = withCode && isBrought() ? 0 : ClassReader.SKIP_CODE;
        reader.accept(new Members(), skipped | ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    }

    /** Whether the pipeline brings it, in the class loader below Spark's. */
    boolean isBrought() {
        return origin == Origin.LIBRARY || origin == Origin.CODE;
    }

    boolean isSpark() {
        return origin == Origin.RUNTIME && name.startsWith(Names.SPARK);
    }

    boolean is(int flags) {
        return (access & flags) != 0;
    }

    /** The JVM's packages are per class loader. */
    boolean sharesPackageWith(Shape other) {
        return isBrought() == other.isBrought() && Names.folderOf(name).equals(Names.folderOf(other.name));
    }

    private final class Members extends ClassVisitor {
        Members() {
            super(Opcodes.ASM9);
        }

        @Override
        public @Nullable FieldVisitor visitField(int flags, String field, String type, String generic, Object value) {
            String selector = field + ':' + type;
            members.put(selector, new Member(Shape.this, selector, flags, List.of()));
            return null;
        }

        @Override
        public @Nullable MethodVisitor visitMethod(
                int flags, String method, String descriptor, String generic, String[] exceptions) {
            String selector = method.concat(descriptor);
            List<Use> uses = isBrought() ? new ArrayList<>() : List.of();
            members.put(selector, new Member(Shape.this, selector, flags, uses));
            return isBrought()
                    ? new UseReader(uses, origin == Origin.CODE, selector.equals(SHORT_NAME) || method.equals("<init>"))
                    : null;
        }
    }
}
