package dev.stoker.resolve;

/**
 * What a command may do to get its libraries.
 *
 * @param offline it makes no request
 * @param locked it does not change the lock
 */
public record Policy(boolean offline, boolean locked) {}
