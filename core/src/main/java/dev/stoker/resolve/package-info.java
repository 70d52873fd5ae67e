/** From a manifest to a lock, and from a lock to jars on disk. It calls {@code python} and the packages before it. */
@NullMarked
package dev.stoker.resolve;

import org.jspecify.annotations.NullMarked;
