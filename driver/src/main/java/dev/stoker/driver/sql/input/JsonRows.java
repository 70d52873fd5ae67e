package dev.stoker.driver.sql.input;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import java.io.IOException;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;

/** Adds the objects of one JSON file to a shape, and checks the values whose types are declared. */
final class JsonRows {
    private static final int DEEPEST = 100;
    /** As seconds, a longer number would be a time after the year 5000. */
    private static final int MOST_DIGITS_OF_SECONDS = 11;

    private final DataFile file;
    private final boolean knowsLines;
    private final StructType declared;
    private final boolean plain;
    private final boolean lenient;
    private final ValueCheck ofStrings;
    private final ValueCheck ofNumbers;

    /** The lines of the file that lie before the parser's text. */
    int linesBefore;

    JsonRows(DataFile file, Survey.Part part, StructType declared, Options options) {
        this.file = file;
        this.knowsLines = part != Survey.Part.LATER;
        this.declared = declared;
        this.plain = JsonInput.isPlain(options);
        this.lenient = options.isLenient();
        this.ofStrings = new ValueCheck(options);
        this.ofNumbers = new ValueCheck(options.without("locale"));
    }

    /** Takes the object, or the array of objects, that starts at the parser's token. */
    void add(JsonParser parser, JsonShape rows) throws IOException {
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                row(parser, rows);
            }
        } else {
            row(parser, rows);
        }
    }

    private void row(JsonParser parser, JsonShape rows) throws IOException {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            members(parser, rows, declared, plain || declared.isEmpty());
        } else if (plain) {
            throw malformed(
                    parser,
                    "a row must be a JSON object, and this is " + Names.excerpt(parser.getText()),
                    "write one object a line, or one array of objects");
        } else {
            parser.skipChildren();
        }
    }

    /** @param open whether the members that are not declared are read too */
    private void members(JsonParser parser, JsonShape object, StructType type, boolean open) throws IOException {
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = parser.currentName();
            StructField stated = Names.field(type, name);
            parser.nextToken();
            if (stated != null) {
                declaredValue(parser, field(parser, object, name), name, stated.dataType());
            } else if (open) {
                value(parser, field(parser, object, name), 1);
            } else {
                parser.skipChildren();
            }
        }
    }

    private void declaredValue(JsonParser parser, JsonShape shape, String name, DataType type) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT && type instanceof StructType struct) {
            members(parser, shape, struct, false);
        } else if (token == JsonToken.START_OBJECT && type instanceof MapType map) {
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                parser.nextToken();
                declaredValue(parser, shape.element(), name, map.valueType());
            }
        } else if (token == JsonToken.START_ARRAY && type instanceof ArrayType array) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                declaredValue(parser, shape.element(), name, array.elementType());
            }
        } else if (token.isScalarValue() && token != JsonToken.VALUE_NULL && !(type instanceof StringType)) {
            declaredScalar(parser, shape, name, type);
        } else {
            parser.skipChildren();
        }
    }

    private void declaredScalar(JsonParser parser, JsonShape shape, String name, DataType type) throws IOException {
        boolean string = parser.currentToken() == JsonToken.VALUE_STRING;
        char[] text = parser.getTextCharacters();
        int from = parser.getTextOffset();
        int to = from + parser.getTextLength();
        if (parser.currentToken().isNumeric() && type instanceof DatetimeType) {
            if (type instanceof TimestampType && Spellings.wholeDigits(text, from, to) > MOST_DIGITS_OF_SECONDS) {
                throw ValueCheck.misfit(name, type, parser.getText(), location(parser))
                        .hint("Spark takes a number for seconds since 1970; declare it BIGINT, and convert it with"
                                + " timestamp_millis or timestamp_micros")
                        .exception();
            }
        } else if (!(string ? ofStrings : ofNumbers).accepts(type, text, from, to)) {
            throw ValueCheck.misfit(name, type, parser.getText(), location(parser))
                    .exception();
        }
        shape.quoted |= string
                && !lenient
                && (type instanceof BooleanType || (type instanceof NumericType && !(type instanceof DecimalType)));
    }

    private void value(JsonParser parser, JsonShape shape, int depth) throws IOException {
        if (depth > DEEPEST) {
            throw malformed(
                    parser,
                    "this value is nested more than " + DEEPEST + " deep",
                    "declare its column as STRING in `schema`");
        }
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT) {
            shape.object = true;
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                JsonShape member = field(parser, shape, parser.currentName());
                parser.nextToken();
                value(parser, member, depth + 1);
            }
        } else if (token == JsonToken.START_ARRAY) {
            JsonShape element = shape.element();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                value(parser, element, depth + 1);
            }
        } else if (token != JsonToken.VALUE_NULL) {
            char[] text = parser.getTextCharacters();
            int from = parser.getTextOffset();
            int to = from + parser.getTextLength();
            shape.text.add(text, from, to, file, line(parser));
            if (token.isBoolean()) {
                shape.scalars.addBoolean();
            } else if (!token.isNumeric()) {
                shape.scalars.addText();
            } else if (!shape.scalars.addNumber(text, from, to, true)) {
                shape.scalars.add("NaN");
            }
        }
    }

    private JsonShape field(JsonParser parser, JsonShape object, String name) {
        JsonShape field = object.field(name);
        if (object.fields.size() > CsvScanner.MOST_COLUMNS) {
            throw malformed(
                    parser,
                    "these objects have more than " + CsvScanner.MOST_COLUMNS + " different keys",
                    "declare their column as a MAP in `schema`");
        }
        return field;
    }

    private StokerException malformed(JsonParser parser, String message, String hint) {
        return Diagnostic.of(DataError.MALFORMED_INPUT, message)
                .at(location(parser))
                .hint(hint)
                .exception();
    }

    private Location location(JsonParser parser) {
        return new Location(file.shown(), line(parser));
    }

    private int line(JsonParser parser) {
        return knowsLines ? linesBefore + parser.getTokenLocation().getLineNr() : 0;
    }
}
