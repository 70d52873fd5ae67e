package dev.stoker.cli;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The same scenarios on the oldest and the newest Spark, which one compiled runner must serve. */
@Tag("full")
class SqlRuntimesIT {
    @Nested
    class OldestStatements extends SqlStatementIT {
        @Override
        String runtime() {
            return "3.4.1";
        }
    }

    @Nested
    class OldestInputs extends SqlInputIT {
        @Override
        String runtime() {
            return "3.4.1";
        }
    }

    @Nested
    class OldestTexts extends SqlTextIT {
        @Override
        String runtime() {
            return "3.4.1";
        }
    }

    @Nested
    class OldestOutputs extends SqlOutputIT {
        @Override
        String runtime() {
            return "3.4.1";
        }
    }

    @Nested
    class OldestTables extends SqlTableIT {
        @Override
        String runtime() {
            return "3.4.1";
        }
    }

    @Nested
    class NewestStatements extends SqlStatementIT {
        @Override
        String runtime() {
            return "4.3.0";
        }
    }

    @Nested
    class NewestInputs extends SqlInputIT {
        @Override
        String runtime() {
            return "4.3.0";
        }
    }

    @Nested
    class NewestTexts extends SqlTextIT {
        @Override
        String runtime() {
            return "4.3.0";
        }
    }

    @Nested
    class NewestOutputs extends SqlOutputIT {
        @Override
        String runtime() {
            return "4.3.0";
        }
    }

    @Nested
    class NewestTables extends SqlTableIT {
        @Override
        String runtime() {
            return "4.3.0";
        }
    }
}
