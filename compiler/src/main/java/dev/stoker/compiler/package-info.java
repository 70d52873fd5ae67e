/** Turns source trees into jars, compiling only what changed. It calls the protocol and the JDK. */
@NullMarked
package dev.stoker.compiler;

import org.jspecify.annotations.NullMarked;
