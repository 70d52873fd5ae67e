package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Formats;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Reads JSON, as lines or as whole documents, with types that alter no number. */
final class JsonInput {
    private JsonInput() {}

    static Input read(Source source) throws IOException {
        Options options = source.options().withDefault("mode", "FAILFAST");
        if (source.own()) {
            return new Input(source.load(Formats.JSON, options, source.declared()));
        }
        JsonExaminer.Findings findings = Survey.of(source, new JsonExaminer(source.declared(), options));
        StructType columns;
        if (isPlain(options)) {
            requireOneLayout(findings);
            options = options.with("multiLine", Boolean.toString(findings.spansLines != null));
            columns = columns(source, findings.rows);
            if (columns.isEmpty()) {
                return Input.empty(source.spark(), source.data(), source.declared(), "has no rows");
            }
        } else if (source.declared().isEmpty()) {
            columns = source.load(Formats.JSON, options, null)
                    .drop(source.partitions().fieldNames())
                    .schema();
        } else {
            columns = (StructType) findings.rows.typeFor(source.declared(), source.data());
        }
        Map<List<String>, TextColumn> texts = new HashMap<>();
        for (StructField column : columns.fields()) {
            if (Names.field(source.declared(), column.name()) == null) {
                findings.rows.field(column.name()).findTexts(column.dataType(), List.of(column.name()), texts);
            }
        }
        return new Input(source.load(Formats.JSON, options, columns), texts);
    }

    /** False if an option changes the syntax or lets lines be malformed. Only Spark can then say what the file holds. */
    static boolean isPlain(Options options) {
        return !options.isLenient()
                && options.values().keySet().stream()
                        .noneMatch(option -> option.startsWith("allow")
                                || List.of("encoding", "linesep", "primitivesasstring")
                                        .contains(option));
    }

    private static void requireOneLayout(JsonExaminer.Findings findings) {
        if (findings.spansLines == null || findings.secondValue == null) {
            return;
        } else if (findings.notUtf8 != null) {
            throw JsonExaminer.notUtf8(findings.notUtf8);
        }
        throw Diagnostic.of(DataError.MALFORMED_INPUT, "this JSON is neither one value a line nor one value a file")
                .at(findings.spansLines)
                .note("a file's second value is at " + findings.secondValue)
                .hint("put each object on a line of its own, as `jq -c` does, or all of them in one array")
                .exception();
    }

    private static StructType columns(Source source, JsonShape rows) {
        Data data = source.data();
        Map<String, String> keys = rows.keys(data);
        List<StructField> fields = new ArrayList<>();
        rows.fields.forEach((name, shape) -> {
            StructField stated = Names.field(source.declared(), name);
            if (Names.field(source.partitions(), name) == null) {
                fields.add(DataTypes.createStructField(
                        name, stated == null ? shape.type(data, name) : shape.typeFor(stated.dataType(), data), true));
            }
        });
        // A key may be absent from every object of today's file.
        Arrays.stream(source.declared().fields())
                .filter(stated -> !keys.containsKey(stated.name().toLowerCase(Locale.ROOT)))
                .forEach(fields::add);
        return DataTypes.createStructType(fields);
    }
}
