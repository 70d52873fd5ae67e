package dev.stoker.linkage;

import java.util.List;

/**
 * A pipeline that is ready to run, unless there are refusals.
 *
 * @param code the user's jars, relocated where they use relocated classes
 */
public record Linked(Repaired repaired, List<String> code, List<Refusal> refusals) {}
