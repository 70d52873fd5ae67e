package dev.stoker.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.project.Job;
import dev.stoker.project.Manifest;
import dev.stoker.project.Project;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import dev.stoker.report.Reporter;
import dev.stoker.schedule.Firing.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchedulerTest {
    /** A scheduler with one job, whose clock and tasks are moved by hand. */
    private static final class Scene implements Work, Reporter {
        final List<String> started = new ArrayList<>();
        final List<String> warnings = new ArrayList<>();
        final Path root;
        Scheduler scheduler;
        String keys;
        boolean upgrades;
        End[] latest = new End[1];

        Scene(Path root, String keys) {
            this.root = root;
            this.keys = keys;
            this.scheduler = new Scheduler(root, this, this);
        }

        Scene at(String time) throws IOException {
            Project project = Manifest.parse(root, """
                    [project]
                    name = "test"
                    runtime = "3.5.5"
                    auto-upgrade = %s
                    [pipelines.one]
                    language = "sql"
                    main = "one.sql"
                    [jobs.job]
                    pipelines = ["one"]
                    %s
                    """.formatted(upgrades, keys));
            Instant now = Instant.parse((time.length() < 9 ? "2027-01-0" : "") + time + ":00Z");
            scheduler.tick(now, project, Schedule.allOf(project, new ArrayList<>()));
            return this;
        }

        Scene ends(State state) {
            latest[0] = new End(state, null);
            return this;
        }

        Scene restart() {
            scheduler = new Scheduler(root, this, this);
            return this;
        }

        List<String> firings() throws IOException {
            return Ledger.read(root).firings("job").stream()
                    .map(firing -> brief(firing.due()) + " " + firing.state().id())
                    .toList();
        }

        private static String brief(Instant time) {
            return time.toString().replace("2027-01-0", "").replace(":00Z", "");
        }

        private Task task(String name) {
            started.add(name);
            End[] end = new End[1];
            latest = end;
            return new Task() {
                @Override
                public @Nullable End end() {
                    return end[0];
                }

                @Override
                public void stop() {
                    started.add("stop");
                }
            };
        }

        @Override
        public Task run(Job job, Instant due, Path log) throws IOException {
            assertThat(firings()).first().isEqualTo(brief(due) + " running");
            return task(brief(due));
        }

        @Override
        public Task update() {
            return task("update");
        }

        @Override
        public Task upgrade(Job job, Instant due) {
            return task("upgrade " + brief(due));
        }

        @Override
        public boolean isRunning(Job job) {
            return false;
        }

        @Override
        public void status(String verb, String object) {}

        @Override
        public void warn(String message) {
            warnings.add(message);
        }

        @Override
        public Progress progress(String label, int files, long bytes) {
            throw new UnsupportedOperationException();
        }
    }

    private static final String HOURLY = "schedule = \"@hourly\"\n";

    @Test
    void aRestartDoesNotRepeatAFiring(@TempDir Path root) throws IOException {
        Scene scene = new Scene(root, HOURLY).at("1T00:30").at("1T01:00");
        scene.restart().at("1T01:00").at("1T01:30");

        assertThat(scene.started).containsExactly("1T01:00");
        assertThat(scene.firings()).containsExactly("1T01:00 interrupted");
        assertThat(scene.warnings).singleElement().asString().contains("interrupted");
    }

    @Test
    void ofTheTimesThatPassDuringARunTheLastIsRun(@TempDir Path root) throws IOException {
        Scene scene = new Scene(root, HOURLY).at("1T00:30").at("1T01:00").at("1T02:00");
        scene.at("1T03:00").ends(State.SUCCEEDED).at("1T03:10");

        assertThat(scene.firings()).containsExactly("1T03:00 running", "1T02:00 missed", "1T01:00 succeeded");
        assertThat(scene.warnings).containsExactly("job `job`: missed 2027-01-01T02:00:00Z");
    }

    @Test
    void catchUpRunsEveryTimeInOrder(@TempDir Path root) throws IOException {
        Scene scene = new Scene(root, HOURLY + "catch-up = true").at("1T00:30").restart();
        for (int count = 0; count < 5; count++) {
            scene.at("1T03:10").ends(State.FAILED);
        }
        assertThat(scene.started).containsExactly("1T01:00", "1T02:00", "1T03:00");
    }

    @Test
    void aChangedScheduleStartsFromNowAndAWrongOneWaits(@TempDir Path root) throws IOException {
        Scene scene = new Scene(root, HOURLY).at("1T00:30");
        scene.keys = "schedule = \"15 * * * *\"";
        assertThat(scene.at("1T05:30").started).isEmpty();
        scene.keys = "schedule = \"15 * * *\"";
        assertThat(scene.at("1T06:15").started).isEmpty();
        scene.keys = "schedule = \"15 * * * *\"";
        assertThat(scene.at("1T06:20").started).containsExactly("1T06:15");
    }

    @Test
    void aJumpOfCenturiesAndBackLosesNoLaterTime(@TempDir Path root) throws IOException {
        Scene scene = new Scene(root, "schedule = \"* * * * *\"").at("1T00:00").at("2999-01-01T00:00");
        assertThat(scene.firings()).hasSize(22).last().isEqualTo("1T00:01 missed");

        scene.ends(State.SUCCEEDED).at("1T00:05").at("1T00:06");
        assertThat(scene.started).containsExactly("2999-01-01T00:00", "1T00:06");
        assertThat(scene.warnings).hasSize(2).last().asString().contains("the clock is back");
    }

    @Test
    void nothingStartsThatCannotBeRecorded(@TempDir Path root) throws IOException {
        Scene scene = new Scene(root, HOURLY).at("1T00:30");
        Path folder = root.resolve(".stoker/schedule");
        Files.move(folder, root.resolve("aside"));
        Files.createFile(folder);
        assertThatThrownBy(() -> scene.at("1T01:00")).isInstanceOf(IOException.class);
        assertThat(scene.started).isEmpty();

        Files.delete(folder);
        Files.move(root.resolve("aside"), folder);
        assertThat(scene.at("1T01:01").started).containsExactly("1T01:00");
    }

    @Test
    void aLedgerThatCannotBeReadIsRefused(@TempDir Path root) throws IOException {
        Path file = Files.createDirectories(root.resolve(".stoker/schedule")).resolve("ledger.json");
        Files.writeString(file, "{\"format\": 2}");
        assertThatThrownBy(() -> Ledger.read(root)).hasMessageContaining("newer Stoker");
        for (String damaged : List.of("", "null", "{\"format\": 1, \"jo", "{\"format\": 1, \"jobs\": {\"a\": 1}}")) {
            Files.writeString(file, damaged);
            assertThatThrownBy(() -> Ledger.read(root)).hasMessageContaining("damaged");
        }
    }

    @Test
    void anUpgradeFollowsASuccessOnceADayAndYieldsToARun(@TempDir Path root) throws IOException {
        Scene scene = new Scene(root, HOURLY);
        scene.upgrades = true;
        scene.at("1T00:30").ends(State.SUCCEEDED).at("1T01:00").ends(State.FAILED);
        scene.at("1T01:10").at("1T02:00").at("1T02:05").ends(State.SUCCEEDED).at("1T02:10");
        scene.at("1T03:00").at("1T03:01");
        assertThat(scene.started).containsExactly("update", "1T01:00", "1T02:00", "upgrade 1T02:00", "stop");

        scene.started.clear();
        scene.ends(State.INTERRUPTED).at("1T03:02").ends(State.SUCCEEDED).at("1T03:10");
        scene.ends(State.SUCCEEDED).at("1T04:00").ends(State.SUCCEEDED).at("1T04:10");
        scene.restart().at("1T04:20").at("2T00:00").ends(State.SUCCEEDED).at("2T00:10");
        scene.ends(State.FAILED).at("2T00:20");
        assertThat(scene.started)
                .containsExactly("1T03:00", "upgrade 1T03:00", "1T04:00", "2T00:00", "update", "upgrade 2T00:00");
    }

    @Property(tries = 200)
    void whateverTheClockDoesNoTimeRunsTwiceOrPassesUnrecorded(
            @ForAll @Size(max = 30) List<@IntRange(min = -300, max = 300) Integer> moves, @ForAll boolean catchUp) {
        Schedule schedule = Schedule.of(new Text("@hourly", new Location("stoker.toml", 1)), ZoneOffset.UTC);
        Track track = new Track();
        Instant now = Instant.parse("2027-01-01T00:30:00Z");
        track.follow(schedule, now, warning -> {});
        List<Instant> started = new ArrayList<>();
        for (int minutes : moves) {
            Instant before = now;
            now = now.plusSeconds(60L * minutes);
            track.follow(schedule, now, warning -> {});
            while (track.isDue(schedule, now)) {
                Instant due = track.fire(schedule, catchUp, now, warning -> {});
                started.addAll(due == null ? List.of() : List.of(due));
            }
            List<Instant> passed = schedule.last(100, before, now);
            List<Instant> known = new ArrayList<>(started);
            track.firings.forEach(firing -> known.add(firing.due()));
            assertThat(known).containsAll(passed);
            assertThat(started).containsAll(passed.subList(Math.max(0, passed.size() - 1), passed.size()));
        }
        assertThat(started).doesNotHaveDuplicates();
    }
}
