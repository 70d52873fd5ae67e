/**
 * The rules of a trial: which pipelines may be run on the side, where they write, and what the result is called. It
 * calls {@code launch} and the packages before it.
 */
@NullMarked
package dev.stoker.trial;

import org.jspecify.annotations.NullMarked;
