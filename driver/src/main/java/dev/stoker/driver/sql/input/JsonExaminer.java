package dev.stoker.driver.sql.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import java.io.BufferedReader;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Checks that JSON files hold objects, finds how they are laid out, and gathers their shape. */
record JsonExaminer(StructType declared, Options options) implements Survey.Examiner<JsonExaminer.Findings> {
    /** What the files have shown. */
    static final class Findings implements Serializable {
        private static final long serialVersionUID = 1;

        final JsonShape rows = new JsonShape();
        /** The first value that Spark cannot read line by line. */
        @Nullable
        Location spansLines;
        /** The first value that Spark would drop if it read each file as one document. */
        @Nullable
        Location secondValue;
        /** A file in UTF-16 or UTF-32, which Spark reads only as one document. */
        @Nullable
        Location notUtf8;
    }

    @Override
    public Findings blank() {
        return new Findings();
    }

    @Override
    public boolean canSplit() {
        return JsonInput.isPlain(options) || !(options.has("encoding") || options.flag("multiLine", false));
    }

    @Override
    public void merge(Findings into, Findings from) {
        into.rows.merge(from.rows);
        into.spansLines = into.spansLines == null ? from.spansLines : into.spansLines;
        into.secondValue = into.secondValue == null ? from.secondValue : into.secondValue;
        into.notUtf8 = into.notUtf8 == null ? from.notUtf8 : into.notUtf8;
    }

    @Override
    public boolean examine(DataFile file, InputStream content, Survey.Part part, Findings findings) throws IOException {
        JsonRows rows = new JsonRows(file, part, declared, options);
        if (!JsonInput.isPlain(options)) {
            skim(content, rows, findings.rows);
            return true;
        }
        JsonFactory factory = new JsonFactoryBuilder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .build();
        try (JsonParser parser = factory.createParser(content)) {
            int lastLine = 0;
            while (parser.nextToken() != null) {
                int line = parser.getTokenLocation().getLineNr();
                if (lastLine > 0 && findings.secondValue == null) {
                    findings.secondValue = new Location(file.shown(), line);
                }
                rows.add(parser, findings.rows);
                // Only in UTF-8 does Jackson count bytes.
                boolean utf8 = parser.getTokenLocation().getByteOffset() >= 0;
                if (line == lastLine || line != parser.getTokenLocation().getLineNr() || !utf8) {
                    if (part != Survey.Part.WHOLE) {
                        return false;
                    }
                    findings.spansLines =
                            findings.spansLines == null ? new Location(file.shown(), line) : findings.spansLines;
                    findings.notUtf8 = utf8 ? findings.notUtf8 : new Location(file.shown(), 0);
                }
                lastLine = parser.getTokenLocation().getLineNr();
            }
            return true;
        } catch (CharConversionException undecodable) {
            throw notUtf8(new Location(file.shown(), 0));
        } catch (JsonProcessingException failure) {
            String fact =
                    failure.getOriginalMessage().replaceFirst("(?s)\\s*\\((start marker|for \\w+ starting) at .*", "");
            throw Diagnostic.of(DataError.MALFORMED_INPUT, "this is not valid JSON: " + fact)
                    .at(new Location(
                            file.shown(),
                            failure.getLocation() == null
                                    ? 0
                                    : failure.getLocation().getLineNr()))
                    .hint(
                            fact.contains("UTF-8")
                                    ? "save the file as UTF-8"
                                    : "mend the line; in a file of one object a line, options = { mode = \"DROPMALFORMED\" } drops such lines")
                    .exception();
        }
    }

    static StokerException notUtf8(Location file) {
        return Diagnostic.of(DataError.MALFORMED_INPUT, "this JSON is in UTF-16 or UTF-32, not in UTF-8")
                .at(file)
                .hint("save the file as UTF-8")
                .exception();
    }

    /** Takes whatever can be read as JSON. It is for Spark to say what becomes of the rest. */
    private void skim(InputStream content, JsonRows rows, JsonShape shape) throws IOException {
        JsonFactoryBuilder builder = new JsonFactoryBuilder();
        List.of(JsonReadFeature.values()).forEach(builder::enable);
        JsonFactory factory = builder.build();
        BufferedReader text =
                new BufferedReader(new InputStreamReader(content, Charset.forName(options.get("encoding", "UTF-8"))));
        text.mark(1);
        if (text.read() != '\uFEFF') {
            text.reset();
        }
        if (options.flag("multiLine", false)) {
            skim(factory.createParser(text), rows, shape);
            return;
        }
        for (String line = text.readLine(); line != null; line = text.readLine()) {
            skim(factory.createParser(line), rows, shape);
            rows.linesBefore++;
        }
    }

    private static void skim(JsonParser parser, JsonRows rows, JsonShape shape) throws IOException {
        try (parser) {
            while (parser.nextToken() != null) {
                rows.add(parser, shape);
            }
        } catch (JsonProcessingException damaged) {
            // Spark drops it, keeps it or fails, as `mode` says.
        }
    }
}
