package dev.stoker.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
    private static final List<String> ZONES =
            List.of("UTC", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu");

    private static Schedule schedule(String expression, String zone) {
        return Schedule.of(new Text(expression, new Location("stoker.toml", 7)), ZoneId.of(zone));
    }

    private static List<String> inBerlin(String expression, String after, int count) {
        Schedule schedule = schedule(expression, "Europe/Berlin");
        List<String> times = new ArrayList<>();
        Instant time = OffsetDateTime.parse(after).toInstant();
        while (times.size() < count) {
            time = schedule.next(time);
            times.add(time.atZone(ZoneId.of("Europe/Berlin"))
                    .toOffsetDateTime()
                    .toString()
                    .substring(8));
        }
        return times;
    }

    @Test
    void aFixedHourRunsOnceWhenTheClocksChange() {
        assertThat(inBerlin("15,45 2 * * *", "2027-03-28T00:00+01:00", 2))
                .containsExactly("28T03:00+02:00", "29T02:15+02:00");
        assertThat(inBerlin("30 */2 * * *", "2027-03-28T01:00+01:00", 2))
                .containsExactly("28T03:00+02:00", "28T04:30+02:00");
        assertThat(inBerlin("30 2 * * *", "2027-10-31T00:00+02:00", 2))
                .containsExactly("31T02:30+02:00", "01T02:30+01:00");
        assertThat(inBerlin("30 2 * * *", "2027-10-31T02:10+01:00", 1)).containsExactly("01T02:30+01:00");
    }

    @Test
    void wildcardHoursRunInEveryRealHour() {
        assertThat(inBerlin("30 * * * *", "2027-03-28T01:00+01:00", 2))
                .containsExactly("28T01:30+01:00", "28T03:30+02:00");
        assertThat(inBerlin("0 0-23 * * *", "2027-10-31T01:30+02:00", 3))
                .containsExactly("31T02:00+02:00", "31T02:00+01:00", "31T03:00+01:00");
    }

    /** The first of January 2027 is a Friday. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @Daily            | 01-02 01-03 01-04
            @weekly           | 01-03 01-10 01-17
            @monthly          | 02-01 03-01 04-01
            0 0 * * mon-fri   | 01-04 01-05 01-06 01-07 01-08 01-11
            0 0 * * sun-tue   | 01-03 01-04 01-05 01-10
            0 0 * * 0-2       | 01-03 01-04 01-05 01-10
            0 0 * * fri-sun   | 01-02 01-03 01-08
            0 0 * * 5-7       | 01-02 01-03 01-08
            0 0 * * 0-7       | 01-02 01-03 01-04 01-05
            0 0 * * 0-6       | 01-02 01-03 01-04 01-05
            0 0 * * 7         | 01-03 01-10
            0 0 * * sat,sun   | 01-02 01-03 01-09
            0 0 * * 6,0       | 01-02 01-03 01-09
            0 0 * * */2       | 01-02 01-03 01-05 01-07 01-09
            0 0 * * */3       | 01-02 01-03 01-06 01-09
            0 0 * * 1-5/2     | 01-04 01-06 01-08 01-11
            0 0 * * 0-4/2     | 01-03 01-05 01-07 01-10
            0 0 13 * fri      | 01-08 01-13 01-15
            0 0 31 * mon      | 01-04 01-11 01-18 01-25 01-31 02-01 02-08 02-15 02-22 03-01
            0 0 30 feb mon    | 02-01 02-08
            0 0 */10 * *      | 01-11 01-21 01-31 02-01 02-11 02-21 03-01
            0 0 31 * *        | 01-31 03-31 05-31
            0 0 1 */3 *       | 04-01 07-01 10-01 01-01
            0  0 1 Mar,jul *  | 03-01 07-01
            0 0 29 2 *        | 02-29 02-29
            """)
    void daysAreThoseOfCron(String expression, String days) {
        Schedule schedule = schedule(expression, "UTC");
        Instant time = Instant.parse("2027-01-01T00:00:00.5Z");
        for (String day : days.split(" ")) {
            time = schedule.next(time);
            assertThat(time.toString()).endsWith(day + "T00:00:00Z");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "daily",
                "@reboot",
                "0 0 2 * * *",
                "61 * * * *",
                "0 24 * * *",
                "0 0 30 2 *",
                "*/0 * * * *",
                "0 0 * * funday",
                "0 0 L * *",
                "1- * * * *",
                "/ * * * *",
                ", * * * *",
                "0 22-2 * * *",
                "0 0 * * 8"
            })
    void aWrongExpressionIsRefusedWithItsLine(String expression) {
        assertThatThrownBy(() -> schedule(expression, "UTC"))
                .isInstanceOf(StokerException.class)
                .hasMessageContainingAll("invalid-schedule", "stoker.toml:7");
    }

    @Property(tries = 40)
    void aDailyTimeComesOnceOnEveryDayOfAYear(
            @ForAll @IntRange(max = 4) int zone,
            @ForAll @IntRange(max = 3) int hour,
            @ForAll @IntRange(max = 59) int minute) {
        ZoneId id = ZoneId.of(ZONES.get(zone));
        LocalDate first = LocalDate.of(2027, 1, 1);
        List<Instant> times = schedule(minute + " " + hour + " * * *", id.getId())
                .last(
                        1000,
                        first.atStartOfDay(id).toInstant().minusSeconds(1),
                        first.plusYears(1).atStartOfDay(id).toInstant().minusSeconds(1));
        assertThat(times.stream().map(time -> LocalDate.ofInstant(time, id)))
                .containsExactlyElementsOf(first.datesUntil(first.plusYears(1)).toList());
    }

    @Property(tries = 10)
    void quarterHoursAreEvenlySpacedThroughEveryChange(@ForAll @IntRange(min = 1, max = 3) int zone) {
        Schedule schedule = schedule("*/15 * * * *", ZONES.get(zone));
        Instant change = LocalDate.of(2027, 1, 1).atStartOfDay().toInstant(ZoneOffset.UTC);
        for (int count = 0; count < 2; count++) {
            change =
                    ZoneId.of(ZONES.get(zone)).getRules().nextTransition(change).getInstant();
            for (int quarter = -8; quarter < 8; quarter++) {
                Instant time = change.plusSeconds(900L * quarter);
                assertThat(schedule.next(time)).isEqualTo(time.plusSeconds(900));
            }
        }
    }
}
