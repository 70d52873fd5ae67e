/** The messages between the command and the Spark driver, and the rules that both sides apply. Uses the JDK alone. */
@NullMarked
package dev.stoker.protocol;

import org.jspecify.annotations.NullMarked;
