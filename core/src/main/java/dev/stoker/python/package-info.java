/**
 * Python's side of a pipeline: its PyPI requirements, locked and installed by uv, and its source files. It calls
 * {@code runtime} and the packages before it.
 */
@NullMarked
package dev.stoker.python;

import org.jspecify.annotations.NullMarked;
