package dev.stoker.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class MinimumTest {
    @Property(seed = "7")
    void findsTheNeededInLogarithmicallyManyQuestions(
            @ForAll @IntRange(min = 0, max = 10) int power,
            @ForAll @Size(max = 4) Set<@IntRange(min = 0, max = 1023) Integer> picks)
            throws IOException {
        List<String> all =
                IntStream.range(0, 1 << power).mapToObj(String::valueOf).toList();
        List<String> needed = picks.stream()
                .map(pick -> all.get(pick % all.size()))
                .distinct()
                .toList();
        List<List<String>> asked = new ArrayList<>();

        List<String> found = Minimum.of(all, some -> asked.add(some) && some.containsAll(needed));

        assertThat(found).containsExactlyInAnyOrderElementsOf(needed);
        assertThat(asked).hasSizeLessThanOrEqualTo(2 + 2 * needed.size() * (power + 1));
    }

    @Example
    void neverAnswersWithSettingsThatDoNotSuffice() throws IOException {
        List<String> all = List.of("a", "b", "c", "d");
        Set<Set<String>> good = Set.of(Set.copyOf(all), Set.of("a", "b", "c"), Set.of("a", "d"), Set.of("a", "b", "d"));

        assertThat(Set.copyOf(Minimum.of(all, some -> good.contains(Set.copyOf(some)))))
                .isIn(good);
    }
}
