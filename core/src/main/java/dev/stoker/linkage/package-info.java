/**
 * Makes a pipeline's libraries fit its runtime, and finds what would still fail to link. {@link
 * dev.stoker.linkage.Linker} is the way in. It calls the packages up to {@code resolve}.
 */
@NullMarked
package dev.stoker.linkage;

import org.jspecify.annotations.NullMarked;
