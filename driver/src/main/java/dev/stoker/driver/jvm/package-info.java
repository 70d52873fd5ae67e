/** Makes a used JVM act as a new one would, and tells when it no longer can. */
@NullMarked
package dev.stoker.driver.jvm;

import org.jspecify.annotations.NullMarked;
