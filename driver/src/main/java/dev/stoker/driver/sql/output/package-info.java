/** Writes outputs aside and publishes them. It calls {@code input} and {@code storage}. */
@NullMarked
package dev.stoker.driver.sql.output;

import org.jspecify.annotations.NullMarked;
