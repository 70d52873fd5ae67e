package dev.stoker.linkage;

/**
 * Something that is wrong with a library as a whole. It is an error once a run gets to one of its classes.
 *
 * @param fact what follows the library's name in the message
 * @param version one that is likely to fit, or empty
 */
record Flaw(String library, LinkError code, String fact, String version) {}
