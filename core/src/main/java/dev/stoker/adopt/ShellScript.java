package dev.stoker.adopt;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@code spark-submit} commands in a script or in prose, and splits them into words as a shell would. Nothing is
 * run. Only lines that hold such a command or an assignment are split, so an apostrophe elsewhere does no harm.
 */
final class ShellScript {
    /** Stands in a word for a value that only the running script knows. Its group is a name for the value. */
    static final Pattern UNKNOWN = Pattern.compile("\uE000(\\w+)\uE001");

    private static final int MOST_CHARACTERS = 1 << 20;
    private static final String NAME = "[A-Za-z_]\\w*+";
    private static final Pattern SUBMIT = Pattern.compile(
            "(?i)spark\\d?[-_]submit(?:\\.cmd|\\.sh)?[\"'}%]{0,2}+[\\h]++(?:[-–—\\\\^`$%\"']|\\S{1,500}\\.(?:py|jar|r)\\b)");
    private static final Pattern PROGRAM =
            Pattern.compile("(?is)(?:.*[/\\\\]|\uE000)?spark\\d?[-_]submit(?:\\.cmd|\\.sh|\uE001)?");

    /** The start of a command in a line of Markdown. */
    private static final Pattern SPAN = Pattern.compile("`(?=[^`\\s]{0,200}spark-submit\\h[^`])");

    private static final Pattern SETTING =
            Pattern.compile("\\h*+(?:(?:export|local|readonly|declare|set|SET)\\h++\"?)?" + NAME + "\\+?=");
    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)(" + NAME + ")(\\+?)=(.*)");
    private static final Pattern VARIABLE = Pattern.compile(
            "\\$(?:(" + NAME + "|[\\d@*])|\\{(\\w++|[@*])(?:\\[[@*]]|:?[-=]([^{}\\n]*+)|([^{}\\n]*+))})");
    private static final Pattern BATCH_VARIABLE = Pattern.compile("%(?:(" + NAME + ")%|~?(\\d|\\*))");
    private static final Pattern CONTINUATION = Pattern.compile("[\\\\^`]\\h*+(?:\\n|\\z)");
    private static final Pattern WINDOWS =
            Pattern.compile("(?im)\\h[\\^`]\\h*+$|spark-submit\\.cmd|^@echo off|\\h\"?[a-z]:\\\\\\w");
    private static final Pattern OPENING =
            Pattern.compile("\\h*+(?:if|case|for|while|until)\\h.*(?:then|do|in|]|\\))\\h*+");
    private static final Pattern CLOSING = Pattern.compile("\\h*+(?:fi|esac|done)\\b.*");
    private static final Pattern MOVE = Pattern.compile("\\h*+(?:cd|pushd)\\h");

    /** {@code environment} has what is exported or set in front of it, and {@code words} all that follows its name. */
    record Command(Map<String, Text> environment, List<Text> words, Location location, boolean conditional) {}

    final List<Command> commands = new ArrayList<>();

    /** The lines that change the working directory. */
    final List<Location> moves = new ArrayList<>();

    private final String text;
    private final String file;
    private final boolean windows;
    private final Map<String, List<String>> variables = new HashMap<>();
    private final Map<String, Text> exported = new LinkedHashMap<>();
    private final List<Text> words = new ArrayList<>();
    private final StringBuilder word = new StringBuilder();
    private boolean inWord;
    private boolean redirected;
    private int position;
    private int line = 1;
    private int wordLine;
    private int blocks;
    private long expanded;

    /** {@code text} has {@code \n} for its line ends. */
    ShellScript(String text, String file) {
        this.text = text;
        this.file = file;
        this.windows = WINDOWS.matcher(text).find() || file.matches("(?i).*\\.(bat|cmd|ps1)");
        while (position < text.length()) {
            int end = text.indexOf('\n', position);
            String current = text.substring(position, end < 0 ? text.length() : end);
            blocks = Math.max(
                    0,
                    blocks
                            + (OPENING.matcher(current).matches()
                                    ? 1
                                    : CLOSING.matcher(current).matches() ? -1 : 0));
            if (MOVE.matcher(current).lookingAt()) {
                moves.add(here());
            }
            boolean remark = current.strip().matches("(?i)(#|rem\\h|::|echo\\h[^;&|]*$).*");
            if (!remark
                    && (SUBMIT.matcher(current).find()
                            || SETTING.matcher(current).lookingAt())) {
                Matcher span = SPAN.matcher(current);
                boolean inSpan = span.find() && !SETTING.matcher(current).lookingAt();
                advance(inSpan ? span.end() : 0);
                split(inSpan);
            } else {
                advance(current.length() + 1);
            }
        }
    }

    /** Whether there is any point in splitting this text. */
    static boolean mentionsSubmit(String text) {
        return SUBMIT.matcher(text).find();
    }

    /** The command that a shell has split already. Its program's name may be missing. */
    static Command of(List<String> split) {
        Location place = new Location("the command", 0);
        List<Text> all = split.stream().map(each -> new Text(each, place)).toList();
        int program = programIn(all);
        return new Command(
                assignments(all.subList(0, Math.max(program, 0))), all.subList(program + 1, all.size()), place, false);
    }

    private static int programIn(List<Text> all) {
        for (int index = 0; index < all.size(); index++) {
            String each = all.get(index).value();
            if (PROGRAM.matcher(each).matches() && !ASSIGNMENT.matcher(each).matches()) {
                return index;
            }
        }
        return -1;
    }

    private static Map<String, Text> assignments(List<Text> all) {
        Map<String, Text> values = new LinkedHashMap<>();
        for (Text each : all) {
            Matcher parts = ASSIGNMENT.matcher(each.value());
            if (parts.matches()) {
                values.put(parts.group(1), new Text(parts.group(3), each.location()));
            }
        }
        return values;
    }

    /** Reads to the end of a line that is not continued, or of a code span. */
    private void split(boolean inSpan) {
        boolean inArray = false;

        while (position < text.length() && (inArray || text.charAt(position) != '\n')) {
            char letter = text.charAt(position);
            Matcher continuation = at(CONTINUATION);
            if (letter == '`' && inSpan) {
                break;
            } else if (continuation != null && (letter == '\\' || (windows && (letter == '^' || !inWord)))) {
                advance(continuation.group().length());
            } else if (Character.isWhitespace(letter) || letter == '\u00A0') {
                endWord();
                advance(1);
            } else if (letter == '#' && !inWord) {
                int end = text.indexOf('\n', position);
                advance((end < 0 ? text.length() : end) - position);
            } else if (letter == '(' && inWord && word.toString().matches(NAME + "\\+?=")) {
                inArray = true;
                endWord();
                advance(1);
            } else if (letter == ')' && inArray) {
                inArray = false;
                endArray();
                advance(1);
            } else if (letter == '>'
                    || (letter == '<'
                            && !text.startsWith(">", position + nextWord().length() - 1))) {
                inWord &= !word.toString().matches("\\d");
                endWord();
                redirected = true;
                advance(text.startsWith("&", position + 1) ? 2 : 1);
            } else if (letter == '<') {
                // As in <input-file>, which manuals write for a value of the reader's.
                String blank = nextWord();
                append(unknown(blank.replaceAll("^<|>$", "").replaceAll("\\W", "_")));
                advance(blank.length());
            } else if (";&|()".indexOf(letter) >= 0) {
                endCommand();
                advance(1);
            } else if ("'\"‘“".indexOf(letter) >= 0
                    && (letter < 128 || !inWord || word.toString().endsWith("="))) {
                quoted(letter);
            } else if (letter == (windows ? '^' : '\\')) {
                append(text.substring(position + 1, position + 2));
                advance(2);
            } else if (!expansion(false)) {
                append(String.valueOf(letter));
                advance(1);
            }
        }
        endCommand();
        advance(1);
    }

    private String nextWord() {
        int end = position;
        while (end < text.length() && end < position + 200 && !Character.isWhitespace(text.charAt(end))) {
            end++;
        }
        return text.substring(position, end);
    }

    private void quoted(char opening) {
        char closing = opening == '‘' ? '’' : opening == '“' ? '”' : opening;
        boolean literal = opening == '\'' || opening == '‘';
        Location start = here();
        append("");
        advance(1);
        while (position < text.length() && text.charAt(position) != closing) {
            char letter = text.charAt(position);
            char next = position + 1 < text.length() ? text.charAt(position + 1) : ' ';
            if (!literal && letter == '\\' && (windows ? "\"" : "\"\\$`\n").indexOf(next) >= 0) {
                append(next == '\n' ? "" : String.valueOf(next));
                advance(2);
            } else if (literal || !expansion(true)) {
                append(String.valueOf(letter));
                advance(1);
            }
        }
        if (position >= text.length()) {
            throw Diagnostic.of(ImportError.INVALID_SUBMIT, "the quote " + opening + " is never closed")
                    .at(start)
                    .hint("close it, or paste the whole command")
                    .exception();
        }
        advance(1);
    }

    /** Reads a variable or a substitution, if one starts here. */
    private boolean expansion(boolean quoted) {
        Matcher batch = windows ? at(BATCH_VARIABLE) : null;
        Matcher variable = batch != null ? batch : at(VARIABLE);
        if (variable != null) {
            String name = variable.group(variable.group(1) != null ? 1 : 2);
            String fallback = batch == null ? variable.group(3) : null;
            boolean altered = batch == null
                    && variable.group(4) != null
                    && !variable.group(4).isEmpty();
            List<String> values = altered ? null : variables.get(name);
            if (values == null && fallback != null && !fallback.matches(".*[$`].*") && !Credentials.isName(name)) {
                values = List.of(fallback.replaceAll("^[\"']|[\"']$", ""));
            }
            insert(values != null ? values : List.of(unknown(name)), quoted);
            advance(variable.group().length());
            return true;
        }
        int end = endOfSubstitution();
        if (end > 0) {
            Matcher assignment = ASSIGNMENT.matcher(word);
            append(unknown(assignment.matches() ? assignment.group(1) : "value_" + line + "_" + words.size()));
            advance(end - position);
        }
        return end > 0;
    }

    private int endOfSubstitution() {
        if (text.startsWith("`", position) && !windows) {
            return text.indexOf('`', position + 1) + 1;
        } else if (!text.startsWith("$(", position) && !text.startsWith("${", position)) {
            return 0;
        }
        int depth = 0;
        for (int index = position + 1; index < text.length(); index++) {
            depth += "({".indexOf(text.charAt(index)) >= 0 ? 1 : ")}".indexOf(text.charAt(index)) >= 0 ? -1 : 0;
            if (depth == 0) {
                return index + 1;
            }
        }
        return text.length();
    }

    private void insert(List<String> values, boolean quoted) {
        boolean whole = quoted || ASSIGNMENT.matcher(word).matches();
        List<String> pieces = whole ? values : List.of(String.join(" ", values).split("\\s+", -1));
        for (int index = 0; index < pieces.size(); index++) {
            expanded += pieces.get(index).length() + 1;
            if (expanded > MOST_CHARACTERS) {
                throw UserFiles.unreadable("the variables grow past a million characters", here())
                        .hint("paste the command itself")
                        .exception();
            }
            if (index > 0) {
                endWord();
            }
            if (whole || !pieces.get(index).isEmpty()) {
                append(pieces.get(index));
            }
        }
    }

    private static String unknown(String name) {
        return "\uE000" + (name.matches("[@*]|") ? "arguments" : name.matches("\\d+") ? "argument_" + name : name)
                + "\uE001";
    }

    private void append(String more) {
        wordLine = inWord ? wordLine : line;
        inWord = true;
        word.append(more);
    }

    private void endWord() {
        if (inWord && !redirected) {
            words.add(new Text(word.toString(), new Location(file, wordLine)));
        }
        redirected &= !inWord;
        inWord = false;
        word.setLength(0);
    }

    private void endArray() {
        endWord();
        for (int index = 0; index < words.size(); index++) {
            Matcher head = ASSIGNMENT.matcher(words.get(index).value());
            if (head.matches()) {
                List<String> values = new ArrayList<>();
                if (!head.group(2).isEmpty()) {
                    values.addAll(variables.getOrDefault(head.group(1), List.of()));
                }
                words.subList(index + 1, words.size()).forEach(each -> values.add(each.value()));
                assign(head.group(1), values);
                words.clear();
            }
        }
    }

    private void endCommand() {
        endWord();
        redirected = false;
        int program = programIn(words);
        if (program >= 0 && program + 1 < words.size() && !words.get(0).value().equals("echo")) {
            Map<String, Text> environment = new LinkedHashMap<>(exported);
            environment.putAll(assignments(words.subList(0, program)));
            commands.add(new Command(
                    environment,
                    List.copyOf(words.subList(program + 1, words.size())),
                    words.get(program).location(),
                    blocks > 0));
        } else {
            for (Text each : words) {
                Matcher parts = ASSIGNMENT.matcher(each.value());
                if (parts.matches()) {
                    String before = parts.group(2).isEmpty()
                            ? ""
                            : String.join(" ", variables.getOrDefault(parts.group(1), List.of()));
                    String value = assign(parts.group(1), List.of(before + parts.group(3)))
                            .get(0);
                    if (words.get(0).value().matches("(?i)export|set") || exported.containsKey(parts.group(1))) {
                        exported.put(parts.group(1), new Text(value, each.location()));
                    }
                }
            }
        }
        words.clear();
    }

    /** What is set under a condition is not known, and a credential is not to be. */
    private List<String> assign(String name, List<String> values) {
        List<String> known = blocks > 0 || Credentials.isName(name) ? List.of(unknown(name)) : values;
        variables.put(name, known);
        return known;
    }

    private @Nullable Matcher at(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(position, text.length());
        return matcher.lookingAt() ? matcher : null;
    }

    private void advance(int count) {
        for (int end = Math.min(position + count, text.length()); position < end; position++) {
            line += text.charAt(position) == '\n' ? 1 : 0;
        }
    }

    private Location here() {
        return new Location(file, line);
    }
}
