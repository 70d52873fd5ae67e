/**
 * The catalog of Spark runtimes, the code that adds to it, Spark homes and JDKs. It calls {@code maven} and the packages
 * before it.
 */
@NullMarked
package dev.stoker.runtime;

import org.jspecify.annotations.NullMarked;
