package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import tools.jackson.jr.ob.JSON;

/** What a command printed, and how it ended. */
record Outcome(int status, String out, String err) {
    Outcome succeeds() {
        return exitsWith(0);
    }

    Outcome exitsWith(int expected) {
        assertThat(status).as("exit status after%n%s%s", out, err).isEqualTo(expected);
        return this;
    }

    /** Asserts that standard error holds each part. */
    Outcome says(String... parts) {
        assertThat(err).contains(parts);
        return this;
    }

    /** Asserts that standard output is exactly these lines. */
    Outcome prints(String... lines) {
        assertThat(out.lines()).as("standard output, beside%n%s", err).containsExactly(lines);
        return this;
    }

    Map<String, Object> jsonObject() throws IOException {
        return JSON.std.mapFrom(out);
    }

    @SuppressWarnings("unchecked")
    List<Map<String, Object>> jsonList() throws IOException {
        return (List<Map<String, Object>>) JSON.std.anyFrom(out);
    }
}
