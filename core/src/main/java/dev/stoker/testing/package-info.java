/**
 * A pipeline's tests: where they are, how each framework or Maven is called for them, and what their reports say. It may
 * call every package but {@code ops}.
 */
@NullMarked
package dev.stoker.testing;

import org.jspecify.annotations.NullMarked;
