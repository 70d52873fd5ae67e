package dev.stoker.linkage;

import dev.stoker.protocol.Diagnostic;
import java.util.List;

/**
 * An error, with what a search for other coordinates needs.
 *
 * @param dependencies the names of those in the manifest that lead to the libraries involved, the one at fault first
 * @param version one that is likely to fit, or empty
 */
public record Refusal(Diagnostic diagnostic, List<String> dependencies, String version) {}
