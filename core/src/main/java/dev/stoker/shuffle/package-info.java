/** Spark's event logs, and the stages, shuffles and advice that they yield. It calls {@code report}. */
@NullMarked
package dev.stoker.shuffle;

import org.jspecify.annotations.NullMarked;
