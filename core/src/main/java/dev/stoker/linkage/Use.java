package dev.stoker.linkage;

/**
 * An instruction that names a class or a member.
 *
 * @param owner the class; for {@link Kind#TEXT}, the string
 * @param selector empty unless it names a member
 * @param doubts that it runs when its method does
 * @param forgiven whether the method catches the error if this very instruction does not link
 */
record Use(Kind kind, String owner, String selector, boolean onInterface, int doubts, boolean forgiven) {
    enum Kind {
        NEW,
        TYPE,
        LITERAL,
        TEXT,
        FIELD,
        STATIC_FIELD,
        STATIC,
        SPECIAL,
        VIRTUAL
    }

    boolean isStatic() {
        return kind == Kind.STATIC || kind == Kind.STATIC_FIELD;
    }
}
