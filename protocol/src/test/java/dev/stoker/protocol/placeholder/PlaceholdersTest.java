package dev.stoker.protocol.placeholder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlaceholdersTest {
    private static Text text(String value) {
        return new Text(value, new Location("stoker.toml", 9));
    }

    private static String fill(String value) {
        Map<String, Text> params = Map.of(
                "lake", text("out"),
                "day", text("{params.lake}/{run.time-1d:yyyy-MM-dd}"),
                "price", text("$1\\"),
                "left", text("{params.right}"),
                "right", text("{params.left}"));
        return new Placeholders(LogicalTime.parse("2027-03-01T04:05:06Z", null), params).fill(text(value));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {params.day}/x                      | out/2027-02-28/x
            {params.price}                      | $1\\
            {run.time}                          | 2027-03-01T04:05:06Z
            {run.time-1mo+2h:yyyy/MM/dd HH:mm}  | 2027/02/01 06:05
            {run.time - 90m:HH'h'mm}            | 02h35
            {{params.lake}}                     | {params.lake}
            {{Order.id}}                        | {Order.id}
            {"a.b": {"c": 1}}                   | {"a.b": {"c": 1}}
            data/{a.csv,b.csv}                  | data/{a.csv,b.csv}
            ${spark.app.name}                   | ${spark.app.name}
            """)
    void fillsInWhatIsAPlaceholderAndNothingElse(String value, String expected) {
        assertThat(fill(value)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {params.lkae}          | --param lkae=VALUE
            {param.lake}           | params.lake
            {secrets.KEY}          | `secrets` lists its name
            {params.left}          | left -> right -> left
            {run.time-1x}          | an offset is
            {run.time:YYYY-MM-dd}  | the year is `yyyy`
            {run.time:yyyy-MM-DD}  | the day of the month is `dd`
            {run.time:yyyy-mm-dd}  | the month is `MM`
            {run.time:yyyymmddHH}  | the month is `MM`
            {run.time:HH:MM}       | the minute is `mm`
            {run.time:HH:mm:SS}    | the second is `ss`
            {run.time:hh}          | the hour of the day is `HH`
            {run.time:%Y}          | not strftime
            """)
    void aMistakeNamesItsLineAndItsMend(String value, String mend) {
        assertThatThrownBy(() -> fill(value)).hasMessageContainingAll("stoker.toml:9", mend);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2027-03-01T14:00:00Z",
                "2027-03-01 14:00",
                "2027-3-1t14",
                "2027/03/01 16:00+02:00",
                "2027-03-01T09:00:00.000-0500"
            })
    void aTimeCanBeTypedInTheUsualWays(String typed) {
        assertThat(RunTime.parse(typed)).isEqualTo("2027-03-01T14:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"01/03/2027", "2027-02-30", "yesterday"})
    void anAmbiguousOrImpossibleTimeIsRefused(String typed) {
        assertThatThrownBy(() -> RunTime.parse(typed)).hasMessageContainingAll("error[invalid-time]", typed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2027-10-29T23:00Z      | Europe/London    | {run.time:yyyy-MM-dd}        | 2027-10-30
            2027-10-30T23:00Z      | Europe/London    | {run.time:yyyy-MM-dd}        | 2027-10-31
            2027-11-01T00:00Z      | Europe/London    | {run.time-1d:yyyy-MM-dd HH}  | 2027-10-31 00
            2027-03-28T23:00Z      | europe/london    | {run.time-1d:yyyy-MM-dd HH}  | 2027-03-28 00
            2027-10-30T23:00Z      | Europe/London    | {run.time.utc-1d:yyyy-MM-dd} | 2027-10-29
            2027-03-01             | America/New_York | {run.time}                   | 2027-03-01T00:00:00-05:00
            2027-03-01             | Asia/Kolkata     | {run.time.utc}               | 2027-02-28T18:30:00Z
            2027-03-01T04:00+02:00 | UTC              | {run.time}                   | 2027-03-01T02:00:00Z
            """)
    void fillExpandsRunTimeInZone(String time, String zone, String placeholder, String expected) {
        assertThat(new Placeholders(LogicalTime.parse(time, zone), Map.of()).fill(text(placeholder)))
                .isEqualTo(expected);
    }

    @Test
    void parseRejectsUnknownZone() {
        assertThatThrownBy(() -> LogicalTime.parse(null, "Europe/Atlantis"))
                .hasMessageContainingAll("error[invalid-time]", "Europe/Atlantis");
    }
}
