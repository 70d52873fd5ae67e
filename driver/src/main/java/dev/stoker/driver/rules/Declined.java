package dev.stoker.driver.rules;

import java.util.Optional;
import java.util.function.Supplier;

/** Ends a rewrite that does not apply, or that cannot be shown to be right. */
final class Declined extends RuntimeException {
    private static final long serialVersionUID = 1;

    Declined() {
        super(null, null, false, false);
    }

    static void unless(boolean holds) {
        if (!holds) {
            throw new Declined();
        }
    }

    static <T> Optional<T> attempt(Supplier<T> rewrite) {
        try {
            return Optional.of(rewrite.get());
        } catch (Declined declined) {
            return Optional.empty();
        }
    }
}
