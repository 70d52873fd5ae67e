package dev.stoker.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class GainTest {
    @Test
    void oneSlowRoundDoesNotHideAGain() throws IOException {
        Iterator<Long> times = List.of(500L, 1200L, 500L, 500L, 500L).iterator();

        assertThat(Gain.measure(() -> 1000, times::next))
                .isEqualTo(new Gain(2, 4, 5))
                .matches(Gain::repeats);
    }

    @Test
    void aMachineThatKeepsGettingFasterIsNoGain() throws IOException {
        AtomicLong time = new AtomicLong(1 << 20);
        Gain.Timed either = () -> time.updateAndGet(last -> last / 2);

        assertThat(Gain.measure(either, either).repeats()).isFalse();
    }

    @Test
    void aRunThatFailsIsNoGain() throws IOException {
        assertThat(Gain.measure(() -> 1000, () -> -1).repeats()).isFalse();
    }
}
