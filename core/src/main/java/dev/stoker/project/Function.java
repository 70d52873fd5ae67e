package dev.stoker.project;

import dev.stoker.protocol.Text;

/**
 * An entry of {@code [functions]}.
 *
 * @param method {@code class#method}, with its parameters' types in brackets if it is to be one overload alone
 * @param nulls whether the method gets null arguments, whatever its parameters say
 */
public record Function(String name, Text method, boolean deterministic, boolean nulls) {}
