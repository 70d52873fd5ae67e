/** One class for each thing that a user does. The command line is a thin shell over these. */
@NullMarked
package dev.stoker.ops;

import org.jspecify.annotations.NullMarked;
