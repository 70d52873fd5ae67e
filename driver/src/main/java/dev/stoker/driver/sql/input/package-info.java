/** Reads inputs so that nothing is misread silently. It calls {@code storage}. */
@NullMarked
package dev.stoker.driver.sql.input;

import org.jspecify.annotations.NullMarked;
