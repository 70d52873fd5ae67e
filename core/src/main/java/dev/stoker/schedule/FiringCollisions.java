package dev.stoker.schedule;

import dev.stoker.plan.Choices;
import dev.stoker.plan.TimePlaceholders;
import dev.stoker.project.Job;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.placeholder.LogicalTime;
import dev.stoker.protocol.placeholder.Placeholders;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a job whose <code>{run.time}</code> placeholders normally give each firing its own value, but give two
 * firings the same one at a change of the clocks or at the end of a month. The later would overwrite or duplicate the
 * data of the earlier. Firings that always share values, as those of an hourly job share a date, do so by design.
 */
final class FiringCollisions {
    /** Covers a repeated hour on a schedule of every minute. */
    private static final int FIRINGS_PER_DIRECTION = 130;

    /** Values that recur at a longer distance, such as the day of the week, are cyclic by design. */
    private static final Duration MAX_DISTANCE = Duration.ofDays(4);

    private static final Duration REGULAR_PERIOD = Duration.ofDays(20);
    private static final int MIN_REGULAR_FIRINGS = 3;

    private final Job job;
    private final Schedule schedule;
    private final Instant now;
    private final List<Instant> regularFirings = new ArrayList<>();
    private final Map<Instant, List<Instant>> firingsByAnchor = new HashMap<>();
    private final Set<List<String>> checked = new HashSet<>();

    private record Collision(Instant earlier, Instant later, List<String> values) {}

    private FiringCollisions(Job job, Schedule schedule, Instant now) {
        this.job = job;
        this.schedule = schedule;
        this.now = now;
    }

    /** Checks the firings of the year after {@code now}, and throws at the first collision. */
    static void check(Project project, Job job, Schedule schedule, Instant now) {
        FiringCollisions collisions = new FiringCollisions(job, schedule, now);
        Choices choices = Choices.ofDefaults(now).withJob(job);
        for (String name : job.pipelines()) {
            collisions.checkPipeline(TimePlaceholders.find(project, choices, project.pipeline(name)));
        }
    }

    /** A placeholder identifies a firing alone, or together with the others that do not, as a date and an hour do. */
    private void checkPipeline(List<Text> placeholders) {
        List<Text> partial = new ArrayList<>();
        for (Text placeholder : placeholders) {
            if (isIdentifying(List.of(placeholder))) {
                rejectCollision(List.of(placeholder));
            } else {
                partial.add(placeholder);
            }
        }
        if (partial.size() > 1 && isIdentifying(partial)) {
            rejectCollision(partial);
        }
    }

    private boolean isIdentifying(List<Text> placeholders) {
        if (regularFirings.isEmpty()) {
            // No zone changes its clocks in the middle of July.
            Instant start = getStartOfDay(Month.JULY, 5);
            for (Instant time = schedule.next(start);
                    regularFirings.size() < MIN_REGULAR_FIRINGS
                            || (regularFirings.size() < FIRINGS_PER_DIRECTION
                                    && time.isBefore(start.plus(REGULAR_PERIOD)));
                    time = schedule.next(time)) {
                regularFirings.add(time);
            }
        }
        return findCollision(placeholders, regularFirings) == null;
    }

    private void rejectCollision(List<Text> placeholders) {
        List<String> names = placeholders.stream().map(Text::value).toList();
        for (Instant anchor : checked.add(names) ? listAnchors() : List.<Instant>of()) {
            Collision collision =
                    findCollision(placeholders, firingsByAnchor.computeIfAbsent(anchor, this::listFiringsAround));
            if (collision != null) {
                throw Diagnostic.of(
                                ScheduleError.INVALID_SCHEDULE,
                                "two firings of job `" + job.name() + "` expand `" + String.join("` and `", names)
                                        + "` to the same value")
                        .at(placeholders.getFirst().location())
                        .note("those at " + formatTime(collision.earlier()) + " and " + formatTime(collision.later())
                                + " both give " + String.join(" and ", collision.values()))
                        .hint(
                                "name hours by {run.time.utc:...}, and days by {run.time:...} with offsets in `d`; or set timezone = \"UTC\"."
                                        + " With an offset in `mo`, the last days of a month share one date")
                        .exception();
            }
        }
    }

    /** Returns the next two changes of the clocks, and the days on which an offset in months leads to February's end. */
    private List<Instant> listAnchors() {
        List<Instant> anchors = new ArrayList<>();
        ZoneOffsetTransition transition = job.zone().getRules().nextTransition(now);
        while (transition != null && anchors.size() < 2) {
            anchors.add(transition.getInstant());
            transition = job.zone().getRules().nextTransition(transition.getInstant());
        }
        anchors.add(getStartOfDay(Month.MARCH, 31));
        anchors.add(getStartOfDay(Month.JANUARY, 31));
        return anchors;
    }

    private List<Instant> listFiringsAround(Instant anchor) {
        Duration halfYear = Duration.ofDays(183);
        List<Instant> firings = new ArrayList<>(schedule.last(FIRINGS_PER_DIRECTION, anchor.minus(halfYear), anchor));
        Instant time = anchor;
        for (int count = 0; count < FIRINGS_PER_DIRECTION && time.isBefore(anchor.plus(halfYear)); count++) {
            time = schedule.next(time);
            firings.add(time);
        }
        return firings;
    }

    private @Nullable Collision findCollision(List<Text> placeholders, List<Instant> firings) {
        Map<List<String>, Integer> lastIndexByValues = new HashMap<>();
        for (int index = 0; index < firings.size(); index++) {
            Instant time = firings.get(index);
            Placeholders expander = new Placeholders(LogicalTime.of(time).withDefaultZone(job.zone()), Map.of());
            List<String> values = placeholders.stream().map(expander::fill).toList();
            Integer previous = lastIndexByValues.put(values, index);
            if (previous != null
                    && (previous == index - 1
                            || firings.get(previous).plus(MAX_DISTANCE).isAfter(time))) {
                return new Collision(firings.get(previous), time, values);
            }
        }
        return null;
    }

    private Instant getStartOfDay(Month month, int day) {
        return LocalDate.of(now.atZone(job.zone()).getYear() + 1, month, day)
                .atStartOfDay(job.zone())
                .toInstant();
    }

    private String formatTime(Instant time) {
        return time.atZone(job.zone()).toOffsetDateTime().toString();
    }
}
