package dev.stoker.adopt;

import dev.stoker.protocol.Location;

/** Something that the manifest lacks, or has otherwise than the user's files. Its texts hold no credential. */
public record Omission(Location location, String what, String remedy) {}
