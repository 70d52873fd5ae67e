/**
 * Packages of a hub: the jar that is published, and the functions and Python modules that a pipeline gets from one. It
 * calls {@code build} for what may be packed, and takes the jars themselves from {@code resolve}.
 */
@NullMarked
package dev.stoker.hub;

import org.jspecify.annotations.NullMarked;
