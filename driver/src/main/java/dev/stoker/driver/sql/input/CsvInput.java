package dev.stoker.driver.sql.input;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.Formats;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.driver.sql.storage.Notice;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.protocol.Diagnostic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/** Reads CSV: a survey checks it and finds the types, and then Spark reads it with nothing left to guess. */
final class CsvInput {
    /** Spark reads both an empty cell and {@code ""} as null, unless null has a spelling that no cell has. */
    private static final String NO_VALUE = "\uFFFF";

    private CsvInput() {}

    static Input read(Source source) throws IOException {
        CsvDialect declaredDialect = CsvDialect.of(source.data(), source.options());
        CsvHeader header = CsvHeader.of(source, declaredDialect);
        if (header == null) {
            return Input.empty(source.spark(), source.data(), source.declared(), "has no rows");
        }
        CsvDialect dialect = header.dialect();
        if (dialect.skipRows() > declaredDialect.skipRows()) {
            Notice.show("Skipping", "the title above the header at " + header.location());
        }
        List<String> names = names(source, dialect, header);
        List<DataType> declared = names.stream()
                .map(name -> Names.field(source.declared(), name))
                .map(field -> field == null ? DataTypes.NullType : field.dataType())
                .toList();
        CsvExaminer examiner = new CsvExaminer(
                declaredDialect,
                header,
                declared,
                source.options(),
                source.own(),
                source.options().get(CsvTotals.OPTION, "").equals("drop"));
        CsvExaminer.Findings findings = Survey.of(source, examiner);
        findings.partialTotals.values().forEach(CsvTotals::rejectTotals);
        if (findings.repeatedHeader != null && names.size() > 1) {
            throw Diagnostic.of(DataError.AMBIGUOUS_INPUT, "the header is repeated among the rows")
                    .at(findings.repeatedHeader)
                    .hint("remove it; files that were joined end to end can be read as a folder instead")
                    .exception();
        }

        List<StructField> fields = new ArrayList<>();
        List<String> padding = new ArrayList<>();
        Map<List<String>, TextColumn> texts = new LinkedHashMap<>();
        boolean infers = source.options().flag("inferSchema", true);
        for (int column = 0; column < names.size(); column++) {
            DataType type = declared.get(column);
            if (type instanceof NullType) {
                Evidence evidence = findings.evidence[column];
                type = infers ? evidence.type() : DataTypes.StringType;
                if (infers
                        && evidence.mayHaveThousandsMarks()
                        && header.separator().equals(";")
                        && !source.options().has("sep")) {
                    throw header.ambiguous(
                            "column " + Names.excerpt(names.get(column)) + " has numbers like 1.234, and in a file"
                                    + " with semicolons the point may mark thousands",
                            "declare it as a DECIMAL in `schema`, with options = { locale = \"de-DE\" } if it does;"
                                    + " or set sep = \";\" if it is a decimal point");
                }
                if (infers && type instanceof StringType) {
                    texts.put(List.of(names.get(column)), findings.texts[column]);
                }
                if (dialect.header() && header.cells().get(column).isEmpty()) {
                    if (evidence.isEmpty()) {
                        padding.add(names.get(column));
                    } else if (column > 0) {
                        throw header.ambiguous(
                                "column " + (column + 1) + " has values, but no name in the header",
                                "name it, or declare `" + names.get(column)
                                        + "` in `schema`; if this line is a title, set options = { skipRows = N }");
                    }
                }
            }
            fields.add(DataTypes.createStructField(names.get(column), type, true));
        }
        StructType columns = DataTypes.createStructType(fields);

        Options options = source.options()
                .without("inferSchema", "skipRows", CsvTotals.OPTION)
                .withDefault("mode", "FAILFAST");
        if (source.own() && names.size() > 1 && !options.has("nullValue") && !options.flag("quoteAll", false)) {
            options = options.with("nullValue", NO_VALUE);
        }
        if (options.isLenient()) {
            // Otherwise it would depend on the query which rows count as malformed.
            source.spark().conf().set("spark.sql.csv.parser.columnPruning.enabled", false);
        }
        boolean shadowed =
                Arrays.stream(source.partitions().fieldNames()).anyMatch(name -> Names.field(columns, name) != null);
        Dataset<Row> rows = dialect.suitsSpark() && !findings.irregular && !shadowed
                ? source.load(
                        Formats.CSV,
                        options.without("lineSep")
                                .with("sep", dialect.separator().replace("\\", "\\\\"))
                                .with("escape", "\"")
                                .with("header", Boolean.toString(dialect.header()))
                                .with("multiLine", Boolean.toString(findings.breakInCell)),
                        columns)
                : respelled(source, examiner, columns, options);
        return new Input(padding.isEmpty() ? rows : rows.drop(padding.toArray(String[]::new)), texts);
    }

    private static List<String> names(Source source, CsvDialect dialect, CsvHeader header) {
        List<String> stated = Arrays.stream(source.declared().fieldNames())
                .filter(name -> Names.field(source.partitions(), name) == null)
                .toList();
        int width = header.cells().size();
        if (!dialect.header() && !stated.isEmpty()) {
            if (stated.size() != width && !source.options().isLenient()) {
                throw header.ambiguous(
                        "this row has " + width + " cells, and the `schema` of `"
                                + source.data().name() + "` has " + stated.size() + " columns",
                        "with no header, declare every column in the file's order");
            }
            return stated;
        }
        if (source.own()
                && Names.lowerCase(stated.stream().map(String::strip).toList())
                        .equals(Names.lowerCase(header.cells()))) {
            return stated;
        }
        List<String> names = IntStream.range(0, width)
                .mapToObj(column -> header.cells().get(column).isEmpty()
                        ? "_c" + column
                        : header.cells().get(column))
                .toList();
        source.requireDeclared(
                names,
                "use the header's names; to name columns by position, set options = { header = false }, and skipRows = 1 if there is a header");
        return names;
    }

    /** Hands Spark the rows one by one in a plain spelling, for files whose own it would misread. */
    private static Dataset<Row> respelled(Source source, CsvExaminer examiner, StructType columns, Options options) {
        if (options.has("modifiedAfter") || options.has("modifiedBefore")) {
            throw DataError.WRONG_OPTION.at(
                    source.data(),
                    "`modifiedAfter` and `modifiedBefore` work only on plain UTF-8 CSV",
                    "choose the files of `" + source.data().name() + "` with a pattern in its path");
        }
        List<StructField> partitions = Arrays.stream(source.partitions().fields())
                .filter(partition -> Names.field(columns, partition.name()) == null)
                .toList();
        StructType schema = new StructType();
        for (StructField partition : partitions) {
            schema = schema.add(partition.name(), DataTypes.StringType);
        }
        for (StructField column : columns.fields()) {
            schema = schema.add(column);
        }
        JavaSparkContext context =
                JavaSparkContext.fromSparkContext(source.spark().sparkContext());
        List<Integer> indexes =
                IntStream.range(0, source.files().size()).boxed().toList();
        JavaRDD<String> lines = context.parallelize(indexes, Math.min(indexes.size(), 4 * context.defaultParallelism()))
                .flatMap(new PlainRows(
                        source.files(),
                        partitions.stream().map(StructField::name).toList(),
                        examiner,
                        new SerializableConfiguration(source.hadoop())));
        return source.spark()
                .read()
                .options(options.without(CsvDialect.OPTIONS.toArray(String[]::new))
                        .with("escape", "\"")
                        .values())
                .schema(schema)
                .csv(source.spark().createDataset(lines.rdd(), Encoders.STRING()))
                .select(Arrays.stream(source.withPartitions(columns).fields())
                        .map(field -> Names.column(field.name())
                                .cast(field.dataType())
                                .as(field.name()))
                        .toArray(Column[]::new));
    }
}
