package dev.stoker.linkage;

import dev.stoker.linkage.Shape.Member;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the name of a data source's format from its code. */
final class Formats {
    /** A Scala class gets a trait's method through two others. */
    private static final int MOST_CALLS = 3;

    private Formats() {}

    /** Null unless the name is a constant: returned as it is, from a field or from a trait. */
    static @Nullable String of(Shape source, Classes classes) {
        Member method = classes.resolve(source, Shape.SHORT_NAME);
        for (int calls = 0;
                calls < MOST_CALLS && method != null && method.uses().size() == 1;
                calls++) {
            Use use = method.uses().get(0);
            Shape owner = use.kind() == Use.Kind.TEXT ? null : classes.find(use.owner());
            if (owner == null) {
                return use.kind() == Use.Kind.TEXT ? use.owner() : null;
            } else if (use.kind() == Use.Kind.FIELD) {
                return initialValue(owner, use.selector());
            }
            method = classes.resolve(owner, use.selector());
        }
        return null;
    }

    private static @Nullable String initialValue(Shape owner, String field) {
        for (Member member : owner.members.values()) {
            List<Use> uses = member.isConstructor() ? member.uses() : List.of();
            for (int index = 1; index < uses.size(); index++) {
                if (uses.get(index).selector().equals(field)
                        && uses.get(index - 1).kind() == Use.Kind.TEXT) {
                    return uses.get(index - 1).owner();
                }
            }
        }
        return null;
    }
}
