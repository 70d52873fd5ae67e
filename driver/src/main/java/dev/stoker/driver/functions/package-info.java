/**
 * What a project's functions need inside Spark. These classes are copied into built jars, so they call nothing else of
 * Stoker's.
 */
@NullMarked
package dev.stoker.driver.functions;

import org.jspecify.annotations.NullMarked;
