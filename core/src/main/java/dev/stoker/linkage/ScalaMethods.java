package dev.stoker.linkage;

import java.util.ArrayList;
import java.util.List;

/** The methods of a class as Scala 2 declared them. Java's signatures say {@code Object} where Scala's say {@code Int}. */
public final class ScalaMethods {
    private static final int ALIAS = 5;
    private static final int VALUE = 8;
    private static final int FIRST_TYPE = 11;
    private static final int TYPE_REFERENCE = 16;
    private static final int METHOD = 20;
    private static final int GENERIC = 21;
    private static final int ANNOTATED = 42;
    private static final int MOST_DEPTH = 64;

    private final Pickle pickle;

    /** A type by its simple name. */
    public record Declared(String name, List<Declared> arguments) {
        public static final Declared UNKNOWN = new Declared("", List.of());

        public Declared argument(int index) {
            return index < arguments.size() ? arguments.get(index) : UNKNOWN;
        }
    }

    private ScalaMethods(Pickle pickle) {
        this.pickle = pickle;
    }

    /**
     * For each overload, the types of its parameters and then of its result. None for a class that is not Scala 2's.
     *
     * @param topLevel the class file of the top-level class around {@code owner}, a simple name
     */
    public static List<List<Declared>> of(byte[] topLevel, String owner, String method) {
        String text = ScalaSignatures.in(topLevel);
        return text.isEmpty() ? List.of() : new ScalaMethods(new Pickle(text)).find(owner, method);
    }

    private List<List<Declared>> find(String owner, String method) {
        List<List<Declared>> found = new ArrayList<>();
        for (int entry = 0; entry < pickle.size(); entry++) {
            if (pickle.tag(entry) == VALUE
                    && nameOf(entry).equals(method)
                    && nameOf(pickle.fields(entry).get(1)).equals(owner)) {
                List<Declared> types = new ArrayList<>();
                int type = typeOf(entry);
                for (;
                        pickle.tag(type) == METHOD || pickle.tag(type) == GENERIC;
                        type = pickle.fields(type).get(0)) {
                    List<Integer> fields = pickle.fields(type);
                    for (int index = 1; pickle.tag(type) == METHOD && index < fields.size(); index++) {
                        types.add(declared(typeOf(fields.get(index)), 0));
                    }
                }
                types.add(declared(type, 0));
                found.add(types);
            }
        }
        return found;
    }

    private Declared declared(int type, int depth) {
        if (depth > MOST_DEPTH || (pickle.tag(type) != TYPE_REFERENCE && pickle.tag(type) != ANNOTATED)) {
            return Declared.UNKNOWN;
        }
        List<Integer> fields = pickle.fields(type);
        if (pickle.tag(type) == ANNOTATED) {
            return declared(fields.get(0), depth + 1);
        } else if (pickle.tag(fields.get(1)) == ALIAS) {
            return declared(typeOf(fields.get(1)), depth + 1);
        }
        return new Declared(
                nameOf(fields.get(1)),
                fields.stream().skip(2).map(each -> declared(each, depth + 1)).toList());
    }

    private String nameOf(int symbol) {
        List<Integer> fields = pickle.fields(symbol);
        return fields.isEmpty() ? "" : pickle.text(fields.get(0));
    }

    /** A symbol has a name, an owner, flags, perhaps the scope that it is private to, and then its type. */
    private int typeOf(int symbol) {
        List<Integer> fields = pickle.fields(symbol);
        return fields.get(pickle.tag(fields.get(3)) >= FIRST_TYPE ? 3 : 4);
    }
}
