package dev.stoker.linkage;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** A class file's constants. Every name is among them, so renaming needs no look at the code. */
final class Pool {
    private static final int UTF8 = 1;
    private static final int CLASS = 7;
    private static final int FIELD = 9;
    private static final int INTERFACE_METHOD = 11;
    private static final int MAJOR_OFFSET = 6;
    private static final int JAVA_TO_MAJOR = 44;

    /** The newest that any runtime runs on, and that ASM is asked to read as it is. */
    static final int NEWEST_JAVA = 25;

    private final byte[] bytes;
    private final ClassReader reader;

    private Pool(byte[] bytes, ClassReader reader) {
        this.bytes = bytes;
        this.reader = reader;
    }

    /** Null for an entry that only has the name of a class file, as a template or an encrypted class may. */
    static @Nullable Pool of(byte[] bytes) {
        try {
            byte[] readable = bytes;
            if (javaOf(bytes) > NEWEST_JAVA) {
                // ASM refuses a version that it does not know, though it can read the parts that matter here.
                readable = bytes.clone();
                readable[MAJOR_OFFSET] = 0;
                readable[MAJOR_OFFSET + 1] = Opcodes.V17;
            }
            ClassReader reader = new ClassReader(readable);
            return reader.readInt(0) == 0xCAFEBABE ? new Pool(bytes, reader) : null;
        } catch (IllegalArgumentException | IndexOutOfBoundsException notAClass) {
            return null;
        }
    }

    private static int javaOf(byte[] bytes) {
        return ((bytes[MAJOR_OFFSET] & 0xFF) << 8 | (bytes[MAJOR_OFFSET + 1] & 0xFF)) - JAVA_TO_MAJOR;
    }

    /** The Java release that it needs. */
    int java() {
        return javaOf(bytes);
    }

    ClassReader reader() {
        return reader;
    }

    /** A field or method of a class; see {@link Shape.Member#selector}. */
    record Reference(String owner, String selector) {
        String key() {
            return owner + '.' + selector;
        }
    }

    List<Reference> references() {
        char[] buffer = new char[reader.getMaxStringLength()];
        List<Reference> references = new ArrayList<>();
        for (int index = 1; index < reader.getItemCount(); index++) {
            int tag = tag(index);
            if (tag >= FIELD && tag <= INTERFACE_METHOD) {
                int item = reader.getItem(index);
                int pair = reader.getItem(reader.readUnsignedShort(item + 2));
                references.add(new Reference(
                        reader.readClass(item, buffer),
                        reader.readUTF8(pair, buffer) + (tag == FIELD ? ":" : "") + reader.readUTF8(pair + 2, buffer)));
            }
        }
        return references;
    }

    List<String> classes() {
        char[] buffer = new char[reader.getMaxStringLength()];
        List<String> classes = new ArrayList<>();
        for (int index = 1; index < reader.getItemCount(); index++) {
            if (tag(index) == CLASS) {
                classes.add(reader.readUTF8(reader.getItem(index), buffer));
            }
        }
        return classes;
    }

    /** The class with each text that has a slash or a dot replaced. It is the same array if none changes. */
    byte[] rewrite(UnaryOperator<String> rename) throws IOException {
        ByteArrayOutputStream rewritten = null;
        int copied = 0;
        for (int index = 1; index < reader.getItemCount(); index++) {
            int item = reader.getItem(index);
            String text = tag(index) == UTF8 ? qualified(item) : null;
            String renamed = text == null ? null : rename.apply(text);
            if (renamed != null && !renamed.equals(text)) {
                if (rewritten == null) {
                    rewritten = new ByteArrayOutputStream(bytes.length + bytes.length / 4);
                }
                rewritten.write(bytes, copied, item - copied);
                new DataOutputStream(rewritten).writeUTF(renamed);
                copied = item + 2 + reader.readUnsignedShort(item);
            }
        }
        if (rewritten == null) {
            return bytes;
        }
        rewritten.write(bytes, copied, bytes.length - copied);
        return rewritten.toByteArray();
    }

    private @Nullable String qualified(int item) throws IOException {
        byte[] data = bytes;
        int length = reader.readUnsignedShort(item);
        boolean qualified = false;
        boolean ascii = true;
        for (int at = item + 2, end = at + length; at < end; at++) {
            byte letter = data[at];
            if (letter <= '/') {
                qualified |= letter >= '.';
                ascii &= letter > 0;
            }
        }
        if (!qualified) {
            return null;
        }
        return ascii
                ? new String(data, item + 2, length, StandardCharsets.ISO_8859_1)
                : new DataInputStream(new ByteArrayInputStream(data, item, length + 2)).readUTF();
    }

    /** 0 for the unused slot after a long or a double. */
    private int tag(int index) {
        int item = reader.getItem(index);
        return item == 0 ? 0 : bytes[item - 1];
    }
}
