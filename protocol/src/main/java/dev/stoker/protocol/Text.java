package dev.stoker.protocol;

import java.io.Serializable;

/** A value of the manifest, with the place where a later step can point at it. */
public record Text(String value, Location location) implements Serializable {}
