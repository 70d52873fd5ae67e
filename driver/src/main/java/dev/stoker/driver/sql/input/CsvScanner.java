package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the cells of CSV strictly. Spark's parser cannot be made to: it takes the rest of a file for one cell when a
 * quote is never closed, replaces bytes that it cannot decode, and knows no line numbers.
 */
final class CsvScanner {
    static final int LONGEST_ROW = 32 << 20;
    static final int MOST_COLUMNS = 20_480;

    private static final int END = -1;
    /** A noncharacter that stands for undecodable bytes, so that they are met on their own line. */
    private static final char UNDECODABLE = '\uFFFF';

    private final Reader reader;
    private final CsvDialect dialect;
    private final DataFile file;
    private final char[] buffer;
    private int position;
    private int limit;
    private String separator;
    private int line = 1;

    private char[] text = new char[256];
    private int length;
    private int[] ends = new int[16];
    private boolean[] quoted = new boolean[16];
    private int width;
    private int rowLine;

    private boolean preamble;
    private boolean breakInCell;
    private boolean oddCharacter;
    private int lineEndings;

    CsvScanner(InputStream content, CsvDialect dialect, DataFile file) {
        this.reader = new InputStreamReader(
                content,
                Charset.forName(dialect.encoding())
                        .newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(UNDECODABLE)));
        this.dialect = dialect;
        this.file = file;
        this.separator = dialect.separator();
        this.buffer = new char[8192 + separator.length()];
    }

    /** Passes what may open a file: a byte-order mark, Excel's {@code sep=;} line, and the lines to be skipped. */
    void skipPreamble() throws IOException {
        if (peek(0) == '\uFEFF') {
            position++;
        }
        int lines = dialect.skipRows();
        if (at("sep=") && peek(4) > 0 && (isBreak(peek(5)) || peek(5) == END)) {
            separator = String.valueOf((char) peek(4));
            lines = Math.max(1, lines);
        }
        preamble = lines > 0;
        for (int skipped = 0; skipped < lines; skipped++) {
            skipLine();
        }
    }

    /** Moves to the next row. An empty line is a row of one empty cell. */
    boolean next() throws IOException {
        while (peek(0) == dialect.comment()) {
            skipLine();
        }
        if (peek(0) == END) {
            return false;
        }
        rowLine = line;
        length = 0;
        width = 0;
        while (true) {
            cell();
            if (peek(0) == END || isBreak(peek(0))) {
                endLine();
                return true;
            }
            position += separator.length();
        }
    }

    private void cell() throws IOException {
        if (width == ends.length) {
            ends = Arrays.copyOf(ends, 2 * width);
            quoted = Arrays.copyOf(quoted, 2 * width);
        }
        if (width == MOST_COLUMNS) {
            throw malformed(rowLine, "this row has more than " + MOST_COLUMNS + " cells", "check that the file is CSV");
        }
        if (dialect.trimsStart()) {
            skipSpaces();
        }
        quoted[width] = peek(0) == dialect.quote();
        if (quoted[width]) {
            quotedCell();
        } else {
            plainCell();
        }
        ends[width++] = length;
    }

    private void plainCell() throws IOException {
        int start = length;
        while (true) {
            copyUntil(separator.charAt(0), separator.charAt(0));
            if (atCellEnd()) {
                break;
            }
            append(buffer[position++]);
        }
        while (dialect.trimsEnd() && length > start && text[length - 1] <= ' ') {
            length--;
        }
    }

    private void quotedCell() throws IOException {
        int opened = line;
        int quote = dialect.quote();
        position++;
        while (true) {
            copyUntil(quote, dialect.escape());
            int next = peek(0);
            if (next == END) {
                throw malformed(opened, "the quote that opens on this line is never closed", quoteHint());
            }
            position++;
            if ((next == quote && peek(0) == quote)
                    || (next != quote && next == dialect.escape() && (peek(0) == quote || peek(0) == next))) {
                next = buffer[position++];
            } else if (next == quote) {
                break;
            } else if (isBreak(next)) {
                breakInCell = true;
                // Spark takes the first line break of a file for its line ending, and rewrites a lone CR.
                oddCharacter |= lineEndings == 0 || (next == '\r' && peek(0) != '\n');
                line += next == '\r' && peek(0) == '\n' ? 0 : 1;
            }
            append((char) next);
        }
        if (!atCellEnd()) {
            oddCharacter = true;
            skipSpaces();
        }
        if (!atCellEnd()) {
            throw textAfterQuote(opened);
        }
    }

    /** The inner loop: copies what is in the buffer up to the next character that may mean something. */
    private void copyUntil(int one, int other) {
        int end = position;
        while (end < limit) {
            char next = buffer[end];
            if (next == one || next == other || next <= '\r' || next == UNDECODABLE) {
                break;
            }
            end++;
        }
        reserve(end - position);
        System.arraycopy(buffer, position, text, length, end - position);
        length += end - position;
        position = end;
    }

    private void append(char character) {
        if (character == UNDECODABLE || (character == 0 && lineEndings == 0)) {
            throw malformed(
                    line,
                    "this line is not " + dialect.encoding() + " text",
                    "save the file as UTF-8, or state its encoding: options = { encoding = \""
                            + (line == 1 && length <= 1 ? "UTF-16" : "windows-1252") + "\" }");
        }
        oddCharacter |= character == 0;
        reserve(1);
        text[length++] = character;
    }

    private void reserve(int more) {
        if (length + more > text.length) {
            if (length + more > LONGEST_ROW) {
                throw malformed(
                        rowLine,
                        "this row is longer than " + LONGEST_ROW + " characters",
                        "look for a quote that is never closed");
            }
            text = Arrays.copyOf(text, Math.min(LONGEST_ROW, 2 * (length + more)));
        }
    }

    private StokerException textAfterQuote(int opened) throws IOException {
        if (width == 0 && CsvHeader.SEPARATORS.contains((char) peek(0))) {
            return CsvHeader.otherSeparator((char) peek(0), new Location(file.shown(), line), separator);
        }
        return malformed(
                opened,
                "a quoted cell is followed by more text"
                        + (opened == line ? "" : " on line " + line + ": its quote may not be closed"),
                length > 0 && text[length - 1] == '\\'
                        ? "if the file writes a quote as \\\", set options = { escape = '\\' }"
                        : quoteHint());
    }

    private static String quoteHint() {
        return "close the cell, and double each quote inside it; if the file quotes nothing, set options = { quote = \"\" }";
    }

    private boolean atCellEnd() throws IOException {
        int next = peek(0);
        return next == END
                || isBreak(next)
                || (next == separator.charAt(0) && (separator.length() == 1 || at(separator)));
    }

    private void skipSpaces() throws IOException {
        while ((peek(0) == ' ' || peek(0) == '\t') && !atCellEnd()) {
            position++;
        }
    }

    private void skipLine() throws IOException {
        while (peek(0) != END && !isBreak(peek(0))) {
            position++;
        }
        endLine();
    }

    private void endLine() throws IOException {
        if (peek(0) != END) {
            boolean pair = peek(0) == '\r' && peek(1) == '\n';
            lineEndings |= pair ? 1 : peek(0) == '\n' ? 2 : 4;
            position += pair ? 2 : 1;
            line++;
        }
    }

    private boolean at(String expected) throws IOException {
        for (int index = 0; index < expected.length(); index++) {
            if (peek(index) != expected.charAt(index)) {
                return false;
            }
        }
        return true;
    }

    private int peek(int ahead) throws IOException {
        return position + ahead < limit || fill(ahead) ? buffer[position + ahead] : END;
    }

    private boolean fill(int ahead) throws IOException {
        System.arraycopy(buffer, position, buffer, 0, limit - position);
        limit -= position;
        position = 0;
        while (limit <= ahead) {
            int count = reader.read(buffer, limit, buffer.length - limit);
            if (count < 0) {
                return false;
            }
            limit += count;
        }
        return true;
    }

    private static boolean isBreak(int character) {
        return character == '\n' || character == '\r';
    }

    StokerException malformed(int at, String message, String hint) {
        return Diagnostic.of(DataError.MALFORMED_INPUT, message)
                .at(new Location(file.shown(), at))
                .hint(hint)
                .exception();
    }

    int width() {
        return width;
    }

    /** The row's cells, end to end. */
    char[] text() {
        return text;
    }

    int start(int cell) {
        return cell == 0 ? 0 : ends[cell - 1];
    }

    int end(int cell) {
        return ends[cell];
    }

    boolean isQuoted(int cell) {
        return quoted[cell];
    }

    String cellText(int cell) {
        return new String(text, start(cell), end(cell) - start(cell));
    }

    List<String> cells() {
        return IntStream.range(0, width).mapToObj(this::cellText).toList();
    }

    /** Whether the row holds nothing but separators and spaces. */
    boolean isBlank() {
        for (int index = 0; index < length; index++) {
            if (text[index] > ' ') {
                return false;
            }
        }
        return true;
    }

    int rowLine() {
        return rowLine;
    }

    String separator() {
        return separator;
    }

    boolean sawBreakInCell() {
        return breakInCell;
    }

    /** Whether Spark's parser would have found other cells in the text so far. */
    boolean sawIrregularity() {
        return preamble || oddCharacter || (breakInCell && Integer.bitCount(lineEndings) > 1);
    }
}
