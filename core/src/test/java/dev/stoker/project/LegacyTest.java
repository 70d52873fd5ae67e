package dev.stoker.project;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LegacyTest {
    private static final String CACHED_PARTITIONING = "spark.sql.optimizer.canChangeCachedPlanOutputPartitioning";

    @Test
    void settingsOmitThoseThatChangeTheOldRuntimesBehavior() {
        assertThat(Legacy.settings("3.5.5", "4.3.0", false))
                .doesNotContainKeys(
                        "spark.sql.legacy.mssqlserver.numericMapping.enabled",
                        "spark.sql.adaptive.convertSortMergeJoinToShuffledHashJoin.enabled",
                        "spark.sql.execution.arrow.pyspark.enabled");
        assertThat(Legacy.settings("4.2.1", "4.3.0", false))
                .doesNotContainKey("spark.sql.variant.validateUnicodeInJsonParsing");
    }

    @Test
    void settingsHaveOldRuntimesDefaultWhenItChangedTwice() {
        assertThat(Legacy.settings("3.4.1", "4.3.0", false)).containsEntry(CACHED_PARTITIONING, "false");
        assertThat(Legacy.settings("3.5.5", "4.3.0", false)).containsEntry(CACHED_PARTITIONING, "true");
    }
}
