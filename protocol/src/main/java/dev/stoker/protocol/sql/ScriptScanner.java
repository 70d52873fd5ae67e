package dev.stoker.protocol.sql;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.sql.SqlScript.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One pass over a script, which sees quotes and comments where Spark's lexer sees them. */
final class ScriptScanner {
    private final String file;
    private final String text;
    private final Parameters parameters;
    private final List<Diagnostic> problems = new ArrayList<>();
    private final List<Statement> statements = new ArrayList<>();
    private final StringBuilder statement = new StringBuilder();
    private int position;
    private int line = 1;
    private int firstLine;
    private String firstWord = "";
    private String secondWord = "";
    private String lastWord = "";
    /** How deep we are in {@code STRUCT<...>}, where a colon stands before a type. */
    private int typeDepth;

    ScriptScanner(String file, String text, Map<String, String> params) {
        this.file = file;
        this.text = text.replace("\r\n", "\n").replace('\r', '\n');
        this.position = text.startsWith("\uFEFF") ? 1 : 0;
        this.parameters = new Parameters(params, problems);
    }

    List<Statement> statements() {
        while (position < text.length()) {
            token();
        }
        endStatement();
        if (statements.isEmpty() && problems.isEmpty()) {
            problems.add(Diagnostic.of(ScriptError.EMPTY_SCRIPT, "the script has no statement")
                    .at(new Location(file, 0))
                    .hint("write a query in it, such as SELECT 1"));
        }
        StokerException.throwIfAny(problems);
        return List.copyOf(statements);
    }

    private void token() {
        char next = text.charAt(position);
        if (at("--")) {
            while (position < text.length() && !at("\n")) {
                position++;
            }
        } else if (at("/*") && !at("/*+")) {
            comment();
        } else if (next == ';' && !firstWord.equals("BEGIN")) {
            position++;
            endStatement();
        } else if (Character.isWhitespace(next) || next == '\u00A0') {
            space(take() == '\n' ? '\n' : ' ');
        } else {
            if (statement.isEmpty()) {
                firstLine = line;
            }
            code(next);
        }
    }

    private void code(char next) {
        if (next == '\'' || next == '"' || next == '`') {
            quoted(next);
        } else if (atVariable()) {
            appendApart(variable(Parameters.UNQUOTED));
        } else if (next == ':' && atMarker()) {
            position++;
            boolean count = lastWord.equals("LIMIT") || lastWord.equals("OFFSET");
            statement.append(parameters.bind(word(), count, here()));
            lastWord = "";
        } else if (isWordPart(next)) {
            String word = word();
            statement.append(word);
            lastWord = word.toUpperCase(Locale.ROOT);
            if (firstWord.isEmpty()) {
                firstWord = lastWord;
            } else if (secondWord.isEmpty()) {
                secondWord = lastWord;
            }
        } else {
            if (next == '<' && (typeDepth > 0 || lastWord.equals("STRUCT"))) {
                typeDepth++;
            } else if (next == '>' && typeDepth > 0) {
                typeDepth--;
            }
            lastWord = "";
            int length = at("/*+") ? 3 : at("*/") ? 2 : 1;
            appendApart(text.substring(position, position + length));
            position += length;
        }
    }

    /** Keeps {@code 1-${x}} from turning into a comment when the value is negative. */
    private void appendApart(String part) {
        char last = fromEnd(1);
        if ((last == '-' && part.startsWith("-")) || (last == '/' && part.startsWith("*"))) {
            statement.append(' ');
        }
        statement.append(part);
    }

    private void comment() {
        Location start = here();
        int depth = 0;
        space(' ');
        do {
            if (position == text.length()) {
                problems.add(Diagnostic.of(ScriptError.UNCLOSED_COMMENT, "this comment is never closed")
                        .at(start)
                        .hint("end it with */; comments nest, so each /* inside needs its own"));
                return;
            } else if (at("/*") && !at("/*+")) {
                depth++;
                position += 2;
            } else if (at("*/")) {
                depth--;
                position += 2;
            } else if (take() == '\n') {
                space('\n');
            }
        } while (depth > 0);
    }

    private void quoted(char quote) {
        Location start = here();
        boolean raw = Character.toUpperCase(fromEnd(1)) == 'R' && !isWordPart(fromEnd(2));
        boolean escapes = quote != '`' && !raw;
        lastWord = "";
        statement.append(take());
        while (position < text.length()) {
            if (atVariable()) {
                statement.append(variable(quote));
                continue;
            }
            char character = take();
            statement.append(character);
            if (character == quote) {
                return;
            }
            if (character == '\\' && escapes && position < text.length()) {
                statement.append(take());
            }
        }
        problems.add(Diagnostic.of(ScriptError.UNCLOSED_QUOTE, "the " + quote + " on this line is never closed")
                .at(start)
                .hint("close it; inside it, write " + (quote == '`' ? "``" : "\\" + quote) + " for the quote itself"));
    }

    private boolean atVariable() {
        if (!at("${")) {
            return false;
        }
        int end = position + 2;
        while (end < text.length() && (isWordPart(text.charAt(end)) || ".:- ".indexOf(text.charAt(end)) >= 0)) {
            end++;
        }
        return end > position + 2 && text.startsWith("}", end);
    }

    private String variable(char quote) {
        int end = text.indexOf('}', position);
        String reference = text.substring(position + 2, end);
        position = end + 1;
        return parameters.substitute(reference, quote, here());
    }

    /** Tells {@code :x} from the colons of {@code a::int}, {@code json:field}, {@code STRUCT<a :int>} and settings. */
    private boolean atMarker() {
        char before = fromEnd(1);
        char after = position + 1 < text.length() ? text.charAt(position + 1) : ' ';
        return (Character.isLetter(after) || after == '_')
                && !isWordPart(before)
                && ":`)]".indexOf(before) < 0
                && typeDepth == 0
                && !isSetting();
    }

    private boolean isSetting() {
        return firstWord.equals("SET") && !List.of("VAR", "VARIABLE", "TIME").contains(secondWord);
    }

    private void endStatement() {
        String finished = statement.toString().strip();
        if (!finished.isEmpty()) {
            statements.add(new Statement(finished, new Location(file, firstLine)));
            int equals = finished.indexOf('=');
            if (isSetting() && equals > "SET".length()) {
                parameters.set(
                        finished.substring("SET".length(), equals).strip(),
                        finished.substring(equals + 1).strip());
            }
        }
        statement.setLength(0);
        firstWord = "";
        secondWord = "";
        lastWord = "";
        typeDepth = 0;
    }

    private String word() {
        int start = position;
        while (position < text.length() && isWordPart(text.charAt(position))) {
            position++;
        }
        return text.substring(start, position);
    }

    private void space(char space) {
        if (!statement.isEmpty()) {
            statement.append(space);
        }
    }

    private char take() {
        char character = text.charAt(position++);
        if (character == '\n') {
            line++;
        }
        return character;
    }

    private char fromEnd(int distance) {
        return statement.length() < distance ? ' ' : statement.charAt(statement.length() - distance);
    }

    private boolean at(String prefix) {
        return text.startsWith(prefix, position);
    }

    private Location here() {
        return new Location(file, line);
    }

    private static boolean isWordPart(char character) {
        return Character.isLetterOrDigit(character) || character == '_';
    }
}
