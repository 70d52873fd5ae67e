package dev.stoker.web;

import java.util.List;

/** What every page has. {@code said} is what the change that led to it has reported. */
public record Page(String project, String csrf, List<Said.Line> said) {}
