/**
 * {@code [functions]}: finds each method, and generates the Java class through which Spark calls it and the module
 * through which Python does. It calls {@code linkage} and the packages before it.
 */
@NullMarked
package dev.stoker.functions;

import org.jspecify.annotations.NullMarked;
