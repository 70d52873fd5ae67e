/**
 * Reads what users already have, a Maven, PySpark or Prophecy project or a {@code spark-submit} command, into the draft of
 * a manifest and a list of what it could not carry over. It writes no file, and calls {@code template} and the packages
 * before it.
 */
@NullMarked
package dev.stoker.adopt;

import org.jspecify.annotations.NullMarked;
