package dev.stoker.schedule;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.stoker.project.Job;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** A cron expression in a time zone. The library sees only a calendar without zones; daylight saving is decided here. */
public final class Schedule {
    private static final Map<String, String> NICKNAMES = Map.of(
            "@HOURLY", "0 * * * *",
            "@DAILY", "0 0 * * *",
            "@MIDNIGHT", "0 0 * * *",
            "@WEEKLY", "0 0 * * 0",
            "@MONTHLY", "0 0 1 * *",
            "@YEARLY", "0 0 1 1 *",
            "@ANNUALLY", "0 0 1 1 *");
    private static final ZonedDateTime SOME_DAY = Instant.EPOCH.atZone(ZoneOffset.UTC);

    private final String expression;
    private final ZoneId zone;
    private final ExecutionTime calendar;
    private final boolean everyHour;

    private Schedule(String[] fields, ZoneId zone) {
        CronParser parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
        this.expression = String.join(" ", fields);
        this.zone = zone;
        this.calendar = ExecutionTime.forCron(parser.parse(expression));
        ExecutionTime hours = ExecutionTime.forCron(parser.parse("0 " + fields[1] + " * * *"));
        this.everyHour = IntStream.range(0, 24).allMatch(hour -> hours.isMatch(SOME_DAY.plusHours(hour)));
    }

    /** The schedules by job. One that is wrong is left out, and its error added to {@code problems}. */
    public static Map<String, Schedule> allOf(Project project, List<Diagnostic> problems) {
        Map<String, Schedule> all = new LinkedHashMap<>();
        for (Job job : project.jobs().values()) {
            try {
                if (job.schedule() != null) {
                    Schedule schedule = of(job.schedule(), job.zone());
                    FiringCollisions.check(project, job, schedule, Instant.now());
                    all.put(job.name(), schedule);
                }
            } catch (StokerException wrong) {
                problems.addAll(wrong.diagnostics());
            }
        }
        return all;
    }

    static Schedule of(Text typed, ZoneId zone) {
        String text = typed.value().strip().toUpperCase(Locale.ROOT);
        // The library takes Sunday for 7, with which no range can begin.
        String[] fields =
                NICKNAMES.getOrDefault(text, text).replace("SUN-", "0-").split("\\s+");
        String reason = text.startsWith("@") ? "there is no such nickname" : "it must have five fields";
        if (fields.length == 5) {
            try {
                Schedule schedule = new Schedule(fields, zone);
                if (schedule.calendar.nextExecution(SOME_DAY).isPresent()) {
                    return schedule;
                }
                reason = "no such day ever comes";
            } catch (IllegalArgumentException invalid) {
                reason = String.valueOf(invalid.getMessage()).replace("Failed to parse cron expression. ", "");
            }
        }
        throw Diagnostic.of(ScheduleError.INVALID_SCHEDULE, "`" + typed.value() + "` is not a schedule: " + reason)
                .at(typed.location())
                .hint("write minute, hour, day, month and weekday, as in \"30 2 * * mon-fri\"; or @hourly, @daily,"
                        + " @weekly, @monthly or @yearly")
                .exception();
    }

    /** The first time that is later than {@code after}. */
    public Instant next(Instant after) {
        return everyHour ? nextInRealTime(after) : nextOnTheWall(after);
    }

    /** The last {@code most} times that are later than {@code after} and not later than {@code until}, in order. */
    List<Instant> last(int most, Instant after, Instant until) {
        // The window grows back from the end, so a gap of years costs no more than the times that are wanted.
        List<Instant> times = new ArrayList<>();
        Instant end = until;
        for (Duration window = Duration.ofHours(1);
                end.isAfter(after) && times.size() < most;
                window = window.multipliedBy(2)) {
            Instant start = end.minus(window).isAfter(after) ? end.minus(window) : after;
            List<Instant> earlier = new ArrayList<>();
            for (Instant time = next(start); !time.isAfter(end); time = next(time)) {
                earlier.add(time);
            }
            times.addAll(0, earlier);
            end = start;
        }
        return times.subList(Math.max(0, times.size() - most), times.size());
    }

    /** A time that the clocks skip comes as they jump, and one that they repeat comes the first time. */
    private Instant nextOnTheWall(Instant after) {
        LocalDateTime wall = LocalDateTime.ofInstant(after, zone);
        while (true) {
            wall = following(wall);
            ZoneOffsetTransition change = zone.getRules().getTransition(wall);
            Instant time = change != null && change.isGap()
                    ? change.getInstant()
                    : wall.atZone(zone).toInstant();
            if (time.isAfter(after)) {
                return time;
            }
        }
    }

    /** Whenever the clocks show a matching time: twice in an hour that is repeated, never in one that is skipped. */
    private Instant nextInRealTime(Instant after) {
        ZoneOffset offset = zone.getRules().getOffset(after);
        Instant time = following(LocalDateTime.ofInstant(after, offset)).toInstant(offset);
        ZoneOffsetTransition change = zone.getRules().nextTransition(after);
        while (change != null && !time.isBefore(change.getInstant())) {
            time = following(change.getDateTimeAfter().minusSeconds(1)).toInstant(change.getOffsetAfter());
            change = zone.getRules().nextTransition(change.getInstant());
        }
        return time;
    }

    private LocalDateTime following(LocalDateTime wall) {
        return calendar.nextExecution(wall.truncatedTo(ChronoUnit.MINUTES).atZone(ZoneOffset.UTC))
                .orElseThrow()
                .toLocalDateTime();
    }

    /** The ledger keeps it, to tell that a schedule has changed. */
    @Override
    public String toString() {
        return expression + " " + zone;
    }
}
