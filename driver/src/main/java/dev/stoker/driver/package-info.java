/** The process that hosts Spark: it takes runs from the command, one at a time, and reports how they end. */
@NullMarked
package dev.stoker.driver;

import org.jspecify.annotations.NullMarked;
