/**
 * The pipelines' build files: generated from templates and the lock, or written by the user and read for their
 * dependencies. It calls {@code build} and the packages before it.
 */
@NullMarked
package dev.stoker.template;

import org.jspecify.annotations.NullMarked;
