package dev.stoker.linkage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class LinesTest {
    @Provide
    Arbitrary<List<String>> lines() {
        Arbitrary<String> word = Arbitraries.strings().withChars("a/é").ofMaxLength(2);
        return word.flatMap(key -> word.map(value -> key + '\t' + value)).list().ofMaxSize(30);
    }

    @Property(tries = 200)
    void aKeyGivesAllItsValuesHoweverTheyWereAdded(
            @ForAll("lines") List<String> first, @ForAll("lines") List<String> second) {
        Lines lines = Lines.EMPTY.with(first).with(second);
        for (String key : List.of("", "a", "a/", "é", "éé")) {
            List<String> values = Stream.concat(first.stream(), second.stream())
                    .filter(line -> line.startsWith(key + '\t'))
                    .map(line -> line.substring(key.length() + 1))
                    .toList();
            assertThat(lines.get(key)).containsExactlyInAnyOrderElementsOf(values);
            assertThat(lines.without("a").get(key)).hasSize(key.equals("a") ? 0 : values.size());
        }
    }
}
