package dev.stoker.linkage;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Replaces the annotation that holds a class's {@link Pickle}. */
final class ScalaSignatures extends ClassVisitor {
    private static final String SHORT = "Lscala/reflect/ScalaSignature;";
    private static final String LONG = "Lscala/reflect/ScalaLongSignature;";
    /** A constant holds 65,535 bytes, and a character of a pickle takes up to two. */
    private static final int PART = 32_000;

    private final StringBuilder found = new StringBuilder();
    private final String replacement;

    private ScalaSignatures(@Nullable ClassWriter writer, String replacement) {
        super(Opcodes.ASM9, writer);
        this.replacement = replacement;
    }

    /** Empty if the class has none. */
    static String in(byte[] bytes) {
        ScalaSignatures search = new ScalaSignatures(null, "");
        new ClassReader(bytes).accept(search, ClassReader.SKIP_CODE);
        return search.found.toString();
    }

    static byte[] relocate(byte[] bytes, Renamer renamer) {
        String pickle = in(bytes);
        String moved = pickle.isEmpty() ? pickle : Pickle.relocate(pickle, renamer);
        if (moved.equals(pickle)) {
            return bytes;
        }
        // Sharing the reader's constants keeps Scala's own attributes valid, which point into them.
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new ScalaSignatures(writer, moved), 0);
        return writer.toByteArray();
    }

    @Override
    public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
        if (!descriptor.equals(SHORT) && !descriptor.equals(LONG)) {
            return super.visitAnnotation(descriptor, visible);
        } else if (replacement.isEmpty()) {
            return new Collector();
        }
        boolean fits = replacement.length() <= PART;
        AnnotationVisitor annotation = super.visitAnnotation(fits ? SHORT : LONG, true);
        if (fits) {
            annotation.visit("bytes", replacement);
        } else {
            AnnotationVisitor parts = annotation.visitArray("bytes");
            for (int start = 0; start < replacement.length(); start += PART) {
                parts.visit(null, replacement.substring(start, Math.min(replacement.length(), start + PART)));
            }
            parts.visitEnd();
        }
        annotation.visitEnd();
        return null;
    }

    private final class Collector extends AnnotationVisitor {
        Collector() {
            super(Opcodes.ASM9);
        }

        @Override
        public void visit(String name, Object value) {
            found.append(value);
        }

        @Override
        public AnnotationVisitor visitArray(String name) {
            return this;
        }
    }
}
