/** Compares the outputs of a trial, in Spark. It calls {@code guard}, {@code sql.input} and {@code sql.storage}. */
@NullMarked
package dev.stoker.driver.compare;

import org.jspecify.annotations.NullMarked;
