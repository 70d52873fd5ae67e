/** Where a pipeline's code is, and the jar or wheel that it is built into. It calls the packages up to {@code plan}. */
@NullMarked
package dev.stoker.build;

import org.jspecify.annotations.NullMarked;
