/** The record of a project's runs. It calls {@code project}, {@code store} and {@code shuffle}. */
@NullMarked
package dev.stoker.history;

import org.jspecify.annotations.NullMarked;
