/** The command line: each command reads its flags, calls one operation and prints the answer. */
@NullMarked
package dev.stoker.cli;

import org.jspecify.annotations.NullMarked;
