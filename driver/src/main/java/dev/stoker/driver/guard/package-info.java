/** Stops a run in a trial from changing anything outside scratch space. It calls {@code jvm}, {@code rules} and {@code sql.storage}. */
@NullMarked
package dev.stoker.driver.guard;

import org.jspecify.annotations.NullMarked;
