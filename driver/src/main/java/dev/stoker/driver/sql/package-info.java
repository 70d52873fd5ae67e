/**
 * Runs a SQL pipeline: its inputs, statements and outputs. It calls its sub-packages, {@code protocol}, and {@code rules}
 * for the calls that differ between Sparks.
 */
@NullMarked
package dev.stoker.driver.sql;

import org.jspecify.annotations.NullMarked;
