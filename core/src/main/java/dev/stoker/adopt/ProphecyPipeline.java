package dev.stoker.adopt;

import dev.stoker.protocol.Location;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline of a Prophecy project.
 *
 * @param drafted its name in the draft; null if it has no code
 * @param jar the name of the jar that its POM makes; empty for Python
 */
public record ProphecyPipeline(String name, @Nullable String drafted, Path code, String jar, Location location) {}
