/**
 * Maven repositories: the settings that lead to them, their POMs and jars, and the graphs that POMs describe. It calls
 * {@code store}, {@code project} and {@code report}. No other package names a class of Apache Maven.
 */
@NullMarked
package dev.stoker.maven;

import org.jspecify.annotations.NullMarked;
