package dev.stoker.testing;

import java.util.List;

/** What finds and runs tests. */
public enum Framework {
    JUNIT("JUnit", List.of("--reports-dir")),
    SCALATEST("ScalaTest", List.of("-u")),
    PYTEST("pytest", List.of("--junitxml", "--junit-xml"));

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
    private final List<String> reportOptions;

    Framework(String title, List<String> reportOptions) {
        this.title = title;
        this.reportOptions = reportOptions;
    }

    /** Whether this option of its own says where JUnit XML goes. */
    boolean placesReports(String option) {
        return reportOptions.contains(option);
    }

    @Override
    public String toString() {
        return title;
    }
}
