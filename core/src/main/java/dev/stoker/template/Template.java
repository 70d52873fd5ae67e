package dev.stoker.template;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import dev.stoker.maven.ProjectPom;
import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import dev.stoker.python.SetupScript;
import dev.stoker.report.Spelling;
import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.maven.model.io.DefaultModelReader;
import org.apache.maven.model.io.ModelParseException;
import org.apache.maven.model.io.ModelReader;
import org.jspecify.annotations.Nullable;

/** A Mustache template: the project's own, or else the default. Its errors name its lines, not those of its output. */
final class Template {
    private static final Pattern LINE_NUMBER = Pattern.compile("\\s*(?:@|on) line (\\d+)");
    private static final String MARK = "\u0001";

    private final Kind kind;
    private final boolean custom;
    private final String text;

    Template(Project project, Kind kind) throws IOException {
        this(kind, kind.ownTemplate(project));
    }

    /** With null it is the default. */
    Template(Kind kind, @Nullable String own) {
        this.kind = kind;
        this.custom = own != null;
        this.text = own != null ? own.replace("\uFEFF", "").replace("\r\n", "\n") : kind.defaultTemplate();
    }

    boolean isCustom() {
        return custom;
    }

    /** Values are escaped for XML text, or for a Python string in double quotes. */
    String fill(Map<String, Object> values) {
        try {
            return fill(text, values);
        } catch (MustacheException.Context unknown) {
            throw broken("there is no value `" + unknown.key + "`", unknown.lineNo)
                    .hint(Spelling.hint(unknown.key, values.keySet(), "values"))
                    .exception();
        } catch (MustacheException malformed) {
            String message = String.valueOf(malformed.getMessage());
            Matcher line = LINE_NUMBER.matcher(message);
            int number = line.find() ? Integer.parseInt(line.group(1)) : lineOfSectionIn(message);
            throw broken(line.replaceAll(""), number)
                    .hint("each {{#name}} needs its {{/name}}")
                    .exception();
        }
    }

    /** Of a section that is never closed the engine gives only the name, in quotes. */
    private int lineOfSectionIn(String message) {
        String name = Pattern.quote(message.replaceFirst("[^']*'([^']*)'.*", "$1"));
        List<String> lines = text.lines().toList();
        for (int index = lines.size() - 1; index >= 0; index--) {
            if (lines.get(index).matches(".*\\{\\{[#^]\\s*" + name + "\\s*}}.*")) {
                return index + 1;
            }
        }
        return 0;
    }

    private String fill(String source, Map<String, Object> values) {
        return Mustache.compiler()
                .emptyStringIsFalse(true)
                .strictSections(true)
                .withEscaper(kind == Kind.POM ? StringEscapeUtils::escapeXml10 : StringEscapeUtils::escapeJava)
                .withLoader(name -> {
                    throw new MustacheException("a template cannot include another");
                })
                .compile(source)
                .execute(values);
    }

    /** Throws if Maven could not parse what these values give. */
    void checkPom(Map<String, Object> values) throws IOException {
        try {
            new DefaultModelReader().read(new StringReader(fill(values)), Map.of(ModelReader.IS_STRICT, true));
        } catch (ModelParseException malformed) {
            // The parser's own line numbers are those of the output.
            String why = ProjectPom.firstLine(malformed).replaceAll(" from line \\d+", "");
            throw broken(why, origin(malformed.getLineNumber(), values)).exception();
        }
    }

    /** Throws if Python could not compile what these values give. */
    void checkSetup(Map<String, Object> values, SetupScript python, Cache cache) throws IOException {
        Path draft = Aside.name(cache.scratch(), "setup");
        try {
            python.compile(Files.writeString(draft, fill(values)));
        } catch (StokerException malformed) {
            Diagnostic first = malformed.diagnostics().get(0);
            int line = Objects.requireNonNullElse(first.location(), new Location("", 0))
                    .line();
            throw broken(first.message(), origin(line, values)).exception();
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** The line of the template that gave this line of the output: found by filling a copy whose lines are numbered. */
    private int origin(int outputLine, Map<String, Object> values) {
        StringBuilder numbered = new StringBuilder();
        int number = 0;
        for (String line : text.lines().toList()) {
            number++;
            boolean vanishes = line.matches("\\s*\\{\\{[#^/!][^}]*}}\\s*");
            numbered.append(line).append(vanishes ? "" : MARK + number).append('\n');
        }
        return fill(numbered.toString(), values)
                .lines()
                .skip(Math.max(0, outputLine - 1))
                .filter(line -> line.contains(MARK))
                .findFirst()
                .map(line -> Integer.parseInt(line.substring(line.lastIndexOf(MARK) + 1)))
                .orElse(number);
    }

    private Diagnostic broken(String why, int line) {
        Diagnostic error = Diagnostic.of(TemplateError.BROKEN_TEMPLATE, "the template is broken: " + why)
                .at(new Location("templates/" + kind.fileName(), line));
        for (String source : text.lines()
                .skip(Math.max(0, line - 1))
                .limit(Math.min(line, 1))
                .toList()) {
            error = error.note(source.strip());
        }
        return error.note("nothing was changed").hint("mend it, or delete it to get the default back");
    }
}
