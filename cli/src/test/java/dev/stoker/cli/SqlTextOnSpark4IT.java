package dev.stoker.cli;

import org.junit.jupiter.api.Tag;

/** Spark 4 with ANSI mode off, as {@code behave-like} leaves it, converts text as Spark 3 does. */
@Tag("full")
class SqlTextOnSpark4IT extends SqlTextIT {
    @Override
    String runtime() {
        return "4.3.0";
    }

    @Override
    String tail() {
        return "[conf]\n'spark.sql.ansi.enabled' = 'false'\n";
    }
}
