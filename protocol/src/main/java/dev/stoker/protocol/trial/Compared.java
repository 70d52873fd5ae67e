package dev.stoker.protocol.trial;

import dev.stoker.protocol.Data;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One output, as each run of a trial wrote it.
 *
 * @param again from a second run of the old side, once the first comparison has found a difference
 */
public record Compared(Data before, Data after, @Nullable Data again) implements Serializable {}
