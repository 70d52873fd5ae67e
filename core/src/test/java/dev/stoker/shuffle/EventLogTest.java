package dev.stoker.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import com.ning.compress.lzf.LZFOutputStream;
import dev.stoker.protocol.StokerException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import net.jpountz.lz4.LZ4BlockOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xerial.snappy.SnappyOutputStream;

/** Logs in every shape, whole and damaged. */
class EventLogTest {
    private static final String START = "{\"Event\":\"SparkListenerLogStart\",\"Spark Version\":\"3.5.5\"}\n";
    private static final String END = "{\"Event\":\"SparkListenerApplicationEnd\",\"Timestamp\":1}\n";
    private static final String TASK = """
            {"Event":"SparkListenerTaskEnd","Stage ID":0,"Task Type":"ShuffleMapTask","Task Metrics":{"Disk Bytes Spilled":3,\
            "Shuffle Write Metrics":{"Shuffle Bytes Written":10,"Shuffle Records Written":2}}}
            """;

    @TempDir
    Path folder;

    private Explanation read(String log) throws IOException {
        return Explanation.of(Files.writeString(folder.resolve("log"), log));
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "lz4", "lzf", "snappy", "zstd"})
    void aCutFileGivesWhatItHoldsAndSaysSo(String codec) throws IOException {
        Path file = folder.resolve("application." + codec + ".inprogress");
        try (OutputStream plain = Files.newOutputStream(file);
                OutputStream log = switch (codec) {
                    case "lz4" -> new LZ4BlockOutputStream(plain);
                    case "lzf" -> new LZFOutputStream(plain);
                    case "snappy" -> new SnappyOutputStream(plain);
                    case "zstd" -> new ZstdOutputStream(plain);
                    default -> plain;
                }) {
            log.write((START + TASK.repeat(20_000) + END).getBytes(StandardCharsets.UTF_8));
        }
        assertThat(Explanation.of(file).totals()).isEqualTo(new EventTotals(1, 1, 200_000));
        assertThat(Explanation.of(file).gaps()).isEmpty();

        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) (Files.size(file) * 3 / 4)));
        Explanation cut = Explanation.of(file);
        assertThat(cut.totals().shuffleBytes()).isBetween(50_000L, 199_990L);
        assertThat(cut.gaps().get(0)).contains("truncated");
        assertThat(EventTotals.of(folder)).isEqualTo(cut.totals());
    }

    @Property(seed = "8", tries = 300)
    void aLogThatIsCutOrScribbledOnAnywhereNeverCountsMoreThanItHad(
            @ForAll @IntRange(max = 9999) int place,
            @ForAll @CharRange(from = ':', to = '~') char scribble,
            @ForAll boolean cut)
            throws IOException {
        StringBuilder log = new StringBuilder(START + TASK.repeat(5) + END);
        int at = START.length() + place % (log.length() - START.length());
        log.replace(at, cut ? log.length() : at + 1, String.valueOf(scribble));
        Path file = Files.writeString(Files.createTempFile("events", ""), log);
        try {
            assertThat(Explanation.of(file).totals().shuffleBytes()).isBetween(cut ? 0L : 30L, 50L);
        } finally {
            Files.delete(file);
        }
    }

    @Test
    void aShuffleThatEndsAfterItsQueryKeepsItsOperation() throws IOException {
        String late = """
                {"Event":"SparkListenerSQLExecutionStart","executionId":1,"sparkPlanInfo":{"nodeName":"Exchange",\
                "simpleString":"Exchange rangepartitioning(id#1 ASC, 2)","metrics":[{"name":"shuffle bytes written","accumulatorId":7}]}}
                {"Event":"SparkListenerSQLExecutionEnd","executionId":1}
                {"Event":"SparkListenerStageSubmitted","Stage Info":{"Stage ID":0,"RDD Info":[{"RDD ID":1}]}}
                %s{"Event":"SparkListenerStageCompleted","Stage Info":{"Stage ID":0,"Accumulables":[{"ID":7,"Value":10,"Metadata":"sql"}]}}
                """.formatted(TASK);
        assertThat(read(START + late + END).shuffles())
                .extracting(Explanation.Shuffle::operation)
                .containsExactly("sort");
    }

    @Test
    void theRolledPartsAreOneLogAndAMissingOneIsNoted() throws IOException {
        Path rolled = Files.createDirectory(folder.resolve("eventlog_v2_application"));
        Files.createFile(rolled.resolve("appstatus_application"));
        for (int part = 1; part <= 11; part++) {
            Files.writeString(
                    rolled.resolve("events_" + part + "_application"),
                    (part == 1 ? START : "") + TASK + (part == 11 ? END : ""));
        }
        assertThat(Explanation.of(rolled).totals()).isEqualTo(new EventTotals(1, 1, 110));
        assertThat(Explanation.of(folder).gaps()).isEmpty();

        Files.delete(rolled.resolve("events_4_application"));
        assertThat(Explanation.of(rolled).gaps()).singleElement().asString().contains("missing");
    }

    @Test
    void unknownEventsAndAnEditorsChangesMakeNoDifference() throws IOException {
        Explanation clean = read(START + TASK + END);
        String unknown = "{\"Event\":\"com.example.Audit\",\"text\":\"" + "x".repeat(1 << 20) + "\"}\n";

        assertThat(read("\uFEFF"
                        + (START + unknown + "\n" + TASK + END)
                                .replace("\n", "\r\n")
                                .replace("\":", "\": ")))
                .isEqualTo(clean);
        assertThat(read(unknown + START + TASK + END)).isEqualTo(clean);
        assertThat(clean.shuffles().get(0).spilledBytes()).isEqualTo(3);
    }

    @Test
    void aDamagedLineIsCountedAndTheRestIsRead() throws IOException {
        Explanation explanation =
                read(START + "{\"Event\":\"SparkListenerJobStart\",\"Stage Infos\":[}\n" + TASK + END);

        assertThat(explanation.totals().shuffleBytes()).isEqualTo(10);
        assertThat(explanation.gaps()).singleElement().asString().contains("1 line");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "id,name\n1,a\n", "{\"Event\":\"login\"}\n", "{\"a\":1}"})
    void anotherKindOfFileIsRefused(String text) {
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(StokerException.class)
                .hasMessageContaining("is not a Spark event log");
    }

    @Test
    void aPlanShowsItsShufflesBeforeItRuns() throws IOException {
        PlanTree tree = PlanTree.of("""
                {"nodeName":"HashAggregate","simpleString":"HashAggregate(keys=[a#1], functions=[count(1)])","children":[
                {"nodeName":"Exchange","simpleString":"Exchange hashpartitioning(a#1L, pmod(b#2, 3), 200), ENSURE_REQUIREMENTS",
                "children":[{"nodeName":"Range","simpleString":"Range","children":[]}]}]}
                """);

        assertThat(tree.text()).isEqualTo("""
                wide    HashAggregate
                shuffle 1 for aggregate by a, pmod(b, 3)
                  narrow  Range
                1 shuffle planned
                """);
    }
}
