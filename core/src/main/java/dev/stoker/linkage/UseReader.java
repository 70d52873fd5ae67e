package dev.stoker.linkage;

import dev.stoker.linkage.Use.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Lists what a method uses, leaving out what it guards: code under a handler of linkage errors, and the branches of a
 * method that asks for the version of Spark, Scala, Hadoop or Java.
 */
final class UseReader extends MethodVisitor {
    private static final Set<String> LINKAGE_ERRORS = Set.of(
            "java/lang/LinkageError",
            "java/lang/NoClassDefFoundError",
            "java/lang/NoSuchMethodError",
            "java/lang/NoSuchFieldError",
            "java/lang/AbstractMethodError",
            "java/lang/IllegalAccessError",
            "java/lang/IncompatibleClassChangeError",
            "java/lang/UnsupportedClassVersionError",
            "java/lang/ExceptionInInitializerError");
    private static final List<String> PLATFORMS = List.of("spark", "scala", "hadoop", "java", "jdk");
    private static final Object PASSED = new Object();

    private final List<Use> uses;
    private final boolean isUsers;
    private final boolean withStrings;
    private final List<Handler> handlers = new ArrayList<>();
    /** How many labels that are jumped to still lie ahead. While any does, an instruction may be skipped. */
    private int skipping;

    private boolean mayHaveReturned;
    private boolean asksVersion;
    private boolean probes;

    /** The range of uses that a catch block covers. */
    private static final class Handler {
        final Label start;
        final Label end;
        final Label block;
        final boolean specific;
        int first;
        int last;
        boolean inBlock;
        boolean rethrows;

        Handler(Label start, Label end, Label block, boolean specific) {
            this.start = start;
            this.end = end;
            this.block = block;
            this.specific = specific;
        }
    }

    /** The user's code counts as run whatever its conditions, and its strings may name classes. */
    UseReader(List<Use> uses, boolean isUsers, boolean withStrings) {
        super(Opcodes.ASM9);
        this.uses = uses;
        this.isUsers = isUsers;
        this.withStrings = withStrings || isUsers;
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label block, @Nullable String type) {
        if (type != null && (LINKAGE_ERRORS.contains(type) || type.equals("java/lang/Error"))) {
            handlers.add(new Handler(start, end, block, !type.equals("java/lang/Error")));
        } else if ("java/lang/Throwable".equals(type)) {
            handlers.add(new Handler(start, end, block, false));
        } else if ("java/lang/ClassNotFoundException".equals(type)) {
            probes = true;
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void visitLabel(Label label) {
        skipping -= label.info == null ? 0 : 1;
        label.info = PASSED;
        for (Handler handler : handlers) {
            handler.first = label == handler.start ? uses.size() : handler.first;
            handler.last = label == handler.end ? uses.size() : handler.last;
            handler.inBlock |= label == handler.block;
        }
    }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
        if (target.info == null) {
            target.info = target;
            skipping++;
        }
    }

    @Override
    public void visitTableSwitchInsn(int least, int most, Label otherwise, Label... cases) {
        visitLookupSwitchInsn(otherwise, new int[0], cases);
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] cases) {
        visitJumpInsn(Opcodes.GOTO, otherwise);
        for (Label target : cases) {
            visitJumpInsn(Opcodes.GOTO, target);
        }
    }

    @Override
    public void visitInsn(int opcode) {
        boolean returns = opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN;
        if (returns || opcode == Opcodes.ATHROW) {
            mayHaveReturned |= returns || skipping == 0;
            for (Handler handler : handlers) {
                handler.rethrows |= handler.inBlock && !returns;
                handler.inBlock = false;
            }
        }
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        add(opcode == Opcodes.NEW ? Kind.NEW : Kind.TYPE, type, "", false, Odds.CERTAIN);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        boolean isStatic = opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC;
        asksVersion |= opcode == Opcodes.GETSTATIC && isVersion(owner, name, descriptor);
        add(isStatic ? Kind.STATIC_FIELD : Kind.FIELD, owner, name + ':' + descriptor, false, Odds.CERTAIN);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean onInterface) {
        Kind kind = opcode == Opcodes.INVOKESTATIC
                ? Kind.STATIC
                : opcode == Opcodes.INVOKESPECIAL ? Kind.SPECIAL : Kind.VIRTUAL;
        asksVersion |= isVersion(owner, name, descriptor);
        add(kind, owner, name.concat(descriptor), onInterface, Odds.CERTAIN);
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
        // Scala lists every lambda of a class here, to deserialize those that were made.
        if (!bootstrap.getOwner().equals("scala/runtime/LambdaDeserialize")) {
            for (Object argument : arguments) {
                if (argument instanceof Handle || argument instanceof String) {
                    visitLdcInsn(argument);
                }
            }
        }
    }

    @Override
    public void visitLdcInsn(Object value) {
        if (value instanceof String text && withStrings) {
            add(Kind.TEXT, text, "", false, Odds.CERTAIN);
        } else if (value instanceof Type type && type.getSort() == Type.OBJECT) {
            add(Kind.LITERAL, type.getInternalName(), "", false, Odds.CERTAIN);
        } else if (value instanceof Handle handle && handle.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
            int called = isUsers ? Odds.CERTAIN : Odds.CONDITIONAL;
            Kind kind = switch (handle.getTag()) {
                case Opcodes.H_INVOKESTATIC -> Kind.STATIC;
                case Opcodes.H_INVOKEVIRTUAL, Opcodes.H_INVOKEINTERFACE -> Kind.VIRTUAL;
                default -> Kind.SPECIAL;
            };
            if (handle.getTag() == Opcodes.H_NEWINVOKESPECIAL) {
                add(Kind.NEW, handle.getOwner(), "", false, called);
            }
            add(kind, handle.getOwner(), handle.getName().concat(handle.getDesc()), handle.isInterface(), called);
        }
    }

    @Override
    public void visitEnd() {
        if (handlers.isEmpty() && !asksVersion && !probes && !isUsers) {
            return;
        }
        List<Use> read = List.copyOf(uses);
        uses.clear();
        for (int index = 0; index < read.size(); index++) {
            Use use = read.get(index);
            boolean guarded = asksVersion && use.doubts() != Odds.CERTAIN;
            boolean forgiven = false;
            for (Handler handler : handlers) {
                if (index >= handler.first && index < handler.last) {
                    guarded |= handler.specific;
                    forgiven |= !handler.rethrows;
                }
            }
            // A method that looks a class up by name goes on only if it is there.
            int doubts = isUsers ? Odds.CERTAIN : probes ? Odds.CONDITIONAL : use.doubts();
            if (!guarded) {
                uses.add(new Use(
                        use.kind(),
                        use.owner(),
                        use.selector(),
                        use.onInterface(),
                        forgiven && !isUsers ? Odds.REMOTE : doubts,
                        forgiven && !isUsers));
            }
        }
    }

    private void add(Kind kind, String owner, String selector, boolean onInterface, int most) {
        if (kind == Kind.TEXT || owner.charAt(0) != '[') {
            int doubts = skipping > 0 || mayHaveReturned ? Odds.CONDITIONAL : most;
            uses.add(new Use(kind, owner, selector, onInterface, doubts, false));
        }
    }

    /** As in {@code SPARK_VERSION}, {@code javaVersion()}, {@code isSpark35()} and {@code SparkContext.version()}. */
    private static boolean isVersion(String owner, String name, String descriptor) {
        if (name.equals("version")) {
            return owner.startsWith(Names.SPARK + "Spark")
                    || owner.endsWith("/SparkSession")
                    || owner.equals("java/lang/Runtime");
        }
        boolean test = descriptor.endsWith("Z") && Character.isDigit(name.charAt(name.length() - 1));
        if (!test && !name.contains("ersion") && !name.contains("ERSION")) {
            return false;
        }
        String lower = name.toLowerCase(Locale.ROOT);
        for (String platform : PLATFORMS) {
            if (lower.contains(platform)) {
                return true;
            }
        }
        return false;
    }
}
