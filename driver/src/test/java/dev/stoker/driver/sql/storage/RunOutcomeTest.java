package dev.stoker.driver.sql.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.protocol.RunDirectory;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunOutcomeTest {
    @TempDir
    Path directory;

    @Test
    void abortWaitsForAPublicationThatHasBegun() throws Exception {
        RunDirectory run = new RunDirectory(directory);
        try (RunOutcome outcome = RunOutcome.begin(directory.toString())) {
            CountDownLatch cancelled = new CountDownLatch(1);
            outcome.beginPublication();
            outcome.setCancellation(cancelled::countDown);
            Path pendingMarker = outcome.createPendingMarker();
            FutureTask<Boolean> abort = new FutureTask<>(() -> {
                outcome.abort();
                return outcome.hasSucceeded();
            });
            new Thread(abort).start();
            cancelled.await();
            assertThat(run.isDriverActive()).isTrue();
            outcome.recordSuccess();
            outcome.endPublication();
            assertThat(abort.get()).isTrue();
            assertThat(pendingMarker).doesNotExist();
        }
        assertThat(run.hasSucceeded()).isTrue();
        assertThat(run.isDriverActive()).isFalse();
    }

    @Test
    void beginPublicationFailsAfterAnAbort() throws Exception {
        try (RunOutcome outcome = RunOutcome.begin(directory.toString())) {
            outcome.abort();
            assertThatThrownBy(outcome::beginPublication).isInstanceOf(InterruptedException.class);
        }
        assertThat(new RunDirectory(directory).hasSucceeded()).isFalse();
    }
}
