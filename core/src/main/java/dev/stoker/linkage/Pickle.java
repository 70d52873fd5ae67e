package dev.stoker.linkage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The table of symbols that Scala 2 keeps in a class, and that its reflection reads, as Spark's encoders do. A package
 * is an entry with a name and an owner, so moving one means giving that entry another owner.
 */
final class Pickle {
    private static final int TERM_NAME = 1;
    private static final int REFERENCE = 9;
    private static final int MODULE_REFERENCE = 10;

    private final int major;
    private final int minor;
    private final List<Integer> tags = new ArrayList<>();
    private final List<byte[]> bodies = new ArrayList<>();
    private final Map<String, Integer> addedPackages = new HashMap<>();

    Pickle(String encoded) {
        ByteBuffer in = ByteBuffer.wrap(decode(encoded));
        major = readNumber(in);
        minor = readNumber(in);
        for (int count = readNumber(in); count > 0; count--) {
            tags.add((int) in.get());
            byte[] body = new byte[Math.min(readNumber(in), in.remaining())];
            in.get(body);
            bodies.add(body);
        }
    }

    /** The text of a {@code ScalaSignature}, with its packages moved. */
    static String relocate(String encoded, Renamer renamer) {
        Pickle pickle = new Pickle(encoded);
        return pickle.move(renamer) ? pickle.encoded() : encoded;
    }

    int size() {
        return tags.size();
    }

    int tag(int entry) {
        return tags.get(entry);
    }

    /** The content of a name. */
    String text(int entry) {
        return new String(bodies.get(entry), UTF_8);
    }

    /** The content of a symbol or a type: mostly other entries. */
    List<Integer> fields(int entry) {
        List<Integer> fields = new ArrayList<>();
        for (ByteBuffer body = ByteBuffer.wrap(bodies.get(entry)); body.hasRemaining(); ) {
            fields.add(readNumber(body));
        }
        return fields;
    }

    private boolean move(Renamer renamer) {
        Map<Integer, String> owners = new HashMap<>();
        int count = tags.size();
        for (int index = 0; index < count; index++) {
            String path = pathOf(index);
            if (path == null) {
                continue;
            }
            String parent = Names.folderOf(path);
            if (renamer.movesFolder(path)) {
                owners.put(index, Names.folderOf(Relocation.PREFIX + path));
            } else if (renamer.movesFolder(parent) && !isMember(path, renamer)) {
                // Its package's entry is about to mean the moved package, and this stays behind.
                owners.put(index, parent);
            }
        }
        for (int index = 0; index < count; index++) {
            String owner = owners.get(index);
            if (owner != null) {
                bodies.set(index, numbers(readNumber(ByteBuffer.wrap(bodies.get(index))), packageEntry(owner)));
            }
        }
        return !owners.isEmpty();
    }

    private static boolean isMember(String path, Renamer renamer) {
        return renamer.movesClass(path) || renamer.movesClass(path + '$');
    }

    /** The full name that an entry refers to, if it refers to something outside the class. */
    private @Nullable String pathOf(int index) {
        if (tags.get(index) != REFERENCE && tags.get(index) != MODULE_REFERENCE) {
            return null;
        }
        ByteBuffer body = ByteBuffer.wrap(bodies.get(index));
        String name = new String(bodies.get(readNumber(body)), UTF_8);
        String owner = body.hasRemaining() ? pathOf(readNumber(body)) : "<root>";
        return owner == null ? null : owner.equals("<root>") ? name : owner + '/' + name;
    }

    private int packageEntry(String path) {
        Integer known = addedPackages.get(path);
        if (known != null) {
            return known;
        }
        int slash = path.lastIndexOf('/');
        int name = add(TERM_NAME, path.substring(slash + 1).getBytes(UTF_8));
        int entry = add(
                MODULE_REFERENCE, slash < 0 ? numbers(name) : numbers(name, packageEntry(path.substring(0, slash))));
        addedPackages.put(path, entry);
        return entry;
    }

    private int add(int tag, byte[] body) {
        tags.add(tag);
        bodies.add(body);
        return tags.size() - 1;
    }

    private String encoded() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes(numbers(major, minor, tags.size()));
        for (int index = 0; index < tags.size(); index++) {
            out.write(tags.get(index));
            out.writeBytes(numbers(bodies.get(index).length));
            out.writeBytes(bodies.get(index));
        }
        // Seven bits go into each character, the lowest first, and one is added to it.
        StringBuilder text = new StringBuilder();
        int bits = 0;
        int held = 0;
        for (byte next : out.toByteArray()) {
            bits |= (next & 0xFF) << held;
            for (held += 8; held >= 7; held -= 7, bits >>>= 7) {
                text.append((char) ((bits + 1) & 0x7F));
            }
        }
        return (held > 0 ? text.append((char) ((bits + 1) & 0x7F)) : text).toString();
    }

    private static byte[] decode(String text) {
        byte[] bytes = new byte[text.length() * 7 / 8];
        int bits = 0;
        int held = 0;
        for (int index = 0, count = 0; index < text.length(); index++) {
            bits |= ((text.charAt(index) - 1) & 0x7F) << held;
            held += 7;
            if (held >= 8) {
                bytes[count++] = (byte) bits;
                bits >>>= 8;
                held -= 8;
            }
        }
        return bytes;
    }

    /** Seven bits a byte, the highest first; all bytes but the last have their top bit set. */
    private static int readNumber(ByteBuffer in) {
        int number = 0;
        byte next;
        do {
            next = in.get();
            number = number << 7 | (next & 0x7F);
        } while (next < 0);
        return number;
    }

    private static byte[] numbers(int... values) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (int value : values) {
            for (int shift = 28; shift > 0; shift -= 7) {
                if (value >>> shift != 0) {
                    out.write(value >>> shift | 0x80);
                }
            }
            out.write(value & 0x7F);
        }
        return out.toByteArray();
    }
}
