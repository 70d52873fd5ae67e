/** Starts, finds and talks to drivers. It calls every package but {@code ops}. */
@NullMarked
package dev.stoker.launch;

import org.jspecify.annotations.NullMarked;
