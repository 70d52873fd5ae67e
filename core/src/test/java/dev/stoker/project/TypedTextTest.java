package dev.stoker.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.placeholder.LogicalTime;
import dev.stoker.protocol.placeholder.Placeholders;
import dev.stoker.protocol.placeholder.RunTime;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;

/** Whatever a user types into a requirement, a placeholder, a time or a manifest is read back, or refused in words. */
class TypedTextTest {

    private static final Location PLACE = new Location("stoker.toml", 1);

    private static Arbitrary<String> madeOf(String... pieces) {
        return Arbitraries.of(pieces).list().ofMaxSize(12).map(parts -> String.join("", parts));
    }

    @Provide
    Arbitrary<String> requirements() {
        return madeOf(
                "pandas",
                "A_b",
                " ",
                "[",
                "]",
                "x",
                ",",
                "==",
                ">=",
                "~=",
                "1.2",
                ".*",
                ";",
                "os_name=='nt'",
                "(",
                ")",
                "@");
    }

    @Provide
    Arbitrary<String> templates() {
        return madeOf(
                "{", "}", "{{", "}}", "params.a", "params.b", "run.time", "-1d", ":", "yyyy", "'", "$", "\\", " ", "é");
    }

    @Provide
    Arbitrary<String> manifests() {
        return madeOf(
                "\n",
                "[pipelines.a]",
                "[jobs.j]",
                "[clusters.c]",
                "[dependencies]",
                "language=",
                "main=",
                "inputs.",
                "pin=",
                "master=",
                "pipelines=",
                "a",
                "=",
                "\"sql\"",
                "[",
                "]",
                "{",
                "}",
                "1",
                "true",
                "\r\n");
    }

    @Property(seed = "11", tries = 5000)
    void aRequirementThatIsReadIsWrittenAsItself(@ForAll("requirements") String typed) {
        Requirement read = Requirement.read(typed);
        assertThat(read == null ? null : Requirement.read(read.toString())).isEqualTo(read);
    }

    @Property(seed = "11", tries = 5000)
    void whatHasBeenFilledInIsNeverFilledInAgain(@ForAll("templates") String typed) {
        Placeholders placeholders =
                new Placeholders(LogicalTime.of(Instant.EPOCH), Map.of("a", new Text("{{x}}", PLACE)));
        assertThat(placeholders.fill(new Text(Placeholders.literal(typed), PLACE)))
                .isEqualTo(typed);
        try {
            placeholders.fill(new Text(typed, PLACE));
        } catch (StokerException refused) {
            assertThat(refused.diagnostics().get(0).location()).isEqualTo(PLACE);
        }
    }

    @Property(seed = "11")
    void aTimeMeansTheSameInEachSpelling(@ForAll @LongRange(max = 4_000_000_000L) long seconds) {
        Instant time = Instant.ofEpochSecond(seconds);
        String utc = time.toString();
        assertThat(Stream.of(
                                utc,
                                utc.replace("Z", ""),
                                utc.replace('T', ' '),
                                time.atOffset(ZoneOffset.ofHours(-7)).toString())
                        .map(RunTime::parse))
                .containsOnly(time);
    }

    @Property(seed = "11", tries = 3000)
    void everyFaultOfAManifestHasItsPlaceAndItsMend(@ForAll("manifests") String rest) {
        try {
            assertThat(Manifest.parse(Path.of("/"), "[project]\nname='a'\nruntime='3.5.5'\n" + rest)
                            .name())
                    .isEqualTo("a");
        } catch (StokerException refused) {
            assertThat(refused.diagnostics()).allMatch(error -> error.location() != null && error.hint() != null);
        }
    }
}
