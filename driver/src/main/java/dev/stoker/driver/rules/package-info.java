/**
 * Catalyst rules that remove shuffles. These classes are copied into built jars, so they call nothing else of Stoker's.
 */
@NullMarked
package dev.stoker.driver.rules;

import org.jspecify.annotations.NullMarked;
