package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.protocol.Data;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;

/**
 * How a CSV file is spelled: RFC 4180, unless an option says otherwise.
 *
 * @param quote {@link #NONE} if cells are never quoted
 * @param comment {@link #NONE} if no line is a comment
 * @param skipRows the lines above the header
 */
record CsvDialect(
        String separator,
        int quote,
        int escape,
        int comment,
        String encoding,
        boolean header,
        int skipRows,
        boolean trimsStart,
        boolean trimsEnd)
        implements Serializable {
    static final int NONE = -2;

    /** The options that only say how to find the cells. */
    static final List<String> OPTIONS = List.of(
            "sep",
            "quote",
            "escape",
            "comment",
            "encoding",
            "header",
            "lineSep",
            "multiLine",
            "ignoreLeadingWhiteSpace",
            "ignoreTrailingWhiteSpace");

    static CsvDialect of(Data data, Options options) {
        String separator = options.get("sep", ",").replace("\\t", "\t").replace("\\\\", "\\");
        String encoding = options.get("encoding", "UTF-8");
        String skipRows = options.get("skipRows", "0");
        require(data, !separator.isEmpty(), "sep", "at least one character");
        require(
                data,
                encoding.matches("\\w[\\w.:+-]*") && Charset.isSupported(encoding),
                "encoding",
                "a character set, such as windows-1252");
        require(data, skipRows.matches("\\d{1,6}"), "skipRows", "a number of lines");
        require(data, options.get("header", "true").matches("(?i)true|false"), "header", "true or false");
        require(data, options.get("lineSep", "\n").matches("\r|\n|\r\n"), "lineSep", "a line break");
        require(data, options.get(CsvTotals.OPTION, "keep").matches("keep|drop"), CsvTotals.OPTION, "keep or drop");
        int quote = character(data, options, "quote", '"');
        return new CsvDialect(
                separator,
                quote,
                character(data, options, "escape", quote),
                character(data, options, "comment", NONE),
                Charset.forName(encoding).name(),
                options.flag("header", true),
                Integer.parseInt(skipRows),
                options.flag("ignoreLeadingWhiteSpace", false),
                options.flag("ignoreTrailingWhiteSpace", false));
    }

    private static int character(Data data, Options options, String key, int otherwise) {
        if (!options.has(key)) {
            return otherwise;
        }
        String value = options.get(key, "");
        require(data, value.length() <= 1, key, "one character");
        return value.isEmpty() || value.charAt(0) == 0 ? NONE : value.charAt(0);
    }

    private static void require(Data data, boolean holds, String key, String wanted) {
        if (!holds) {
            throw DataError.WRONG_OPTION.at(
                    data, "the option `" + key + "` of `" + data.name() + "` is not valid", "make it " + wanted);
        }
    }

    boolean isUtf8() {
        return encoding.equals("UTF-8");
    }

    /** Whether Spark's reader finds exactly the cells that {@link CsvScanner} finds. */
    boolean suitsSpark() {
        return isUtf8()
                && skipRows == 0
                && quote == '"'
                && escape == '"'
                && comment == NONE
                && !trimsStart
                && !trimsEnd;
    }

    CsvDialect withLayout(String newSeparator, int newSkipRows) {
        return new CsvDialect(
                newSeparator, quote, escape, comment, encoding, header, newSkipRows, trimsStart, trimsEnd);
    }

    CsvDialect withTrimmedStart() {
        return new CsvDialect(separator, quote, escape, comment, encoding, header, skipRows, true, trimsEnd);
    }
}
