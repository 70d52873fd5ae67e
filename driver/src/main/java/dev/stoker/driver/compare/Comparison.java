package dev.stoker.driver.compare;

import dev.stoker.protocol.Program;
import dev.stoker.protocol.trial.Compared;
import dev.stoker.protocol.trial.Finding;
import dev.stoker.protocol.trial.Finding.Kind;
import dev.stoker.protocol.trial.Findings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs {@link Program.Compare}. */
public final class Comparison {
    /** Whatever the pipeline has set, nothing is skipped, guessed or converted on the way in. */
    private static final Map<String, String> SETTINGS = Map.of(
            "spark.sql.caseSensitive", "true",
            "spark.sql.files.ignoreCorruptFiles", "false",
            "spark.sql.files.ignoreMissingFiles", "false",
            "spark.sql.sources.partitionColumnTypeInference.enabled", "false",
            "spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED",
            "spark.sql.parquet.int96RebaseModeInRead", "CORRECTED",
            "spark.sql.avro.datetimeRebaseModeInRead", "CORRECTED",
            "spark.sql.legacy.parquet.nanosAsLong", "true",
            "spark.sql.datetime.java8API.enabled", "true",
            "spark.sql.adaptive.enabled", "false");

    /** The gravest first. */
    private static final List<Kind> GRAVITY = List.of(Kind.SCHEMA, Kind.VALUES, Kind.UNPROVEN, Kind.EQUAL);

    private Comparison() {}

    public static void run(Program.Compare program) throws IOException, InterruptedException {
        SparkSession spark = SparkSession.builder().getOrCreate();
        SETTINGS.forEach((key, value) -> {
            spark.conf().set(key, value);
            // The tasks of an RDD get no settings from the session.
            spark.sparkContext().setLocalProperty(key, value);
        });
        List<Finding> findings = new ArrayList<>();
        for (Compared output : program.outputs()) {
            findings.add(find(spark, output));
        }
        Findings.write(java.nio.file.Path.of(program.answer()), findings);
    }

    private static Finding find(SparkSession spark, Compared output) throws InterruptedException {
        String name = output.before().name();
        try {
            Finding finding = compare(
                    name,
                    Output.tables(spark, output.before()),
                    Output.tables(spark, output.after()),
                    output.again() == null ? null : Output.tables(spark, output.again()));
            if (finding.kind() == Kind.EQUAL
                    && (finding.rowsBefore() == 0 || !Output.hasWrittenRows(spark, output.before()))) {
                return new Finding(
                        name,
                        Kind.EMPTY,
                        "neither side wrote a row, so no value was compared; try a day that has rows",
                        finding.rowsBefore(),
                        finding.rowsAfter(),
                        List.of(),
                        List.of(),
                        List.of());
            }
            if (finding.kind() == Kind.EQUAL && !Output.hasWrittenRows(spark, output.after())) {
                throw new Output.Unreadable(
                        "only the old side wrote rows, and the copy that both started from had them already");
            }
            return finding;
        } catch (InterruptedException interrupted) {
            throw interrupted;
        } catch (Exception failure) {
            // Spark's own message may quote the data.
            LoggerFactory.getLogger(Comparison.class).error("Cannot compare {}", name, failure);
            String reason = failure instanceof Output.Unreadable
                    ? String.valueOf(failure.getMessage())
                    : "it cannot be read back (" + failure.getClass().getSimpleName()
                            + "); check that its `format` and `options` are those that it is written with";
            return new Finding(name, Kind.UNPROVEN, reason, 0, 0, List.of(), List.of(), List.of());
        }
    }

    private static Finding compare(
            String name, Map<String, Rows> before, Map<String, Rows> after, @Nullable Map<String, Rows> again) {
        Set<String> parts = new TreeSet<>(before.keySet());
        parts.addAll(after.keySet());
        List<Finding> findings = new ArrayList<>();
        for (String part : parts) {
            // A table with no rows may leave no file, and so no schema.
            Rows any = Objects.requireNonNull(before.getOrDefault(part, after.get(part)));
            Rows none = new Rows(any.schema(), any.values().filter(row -> false));
            Finding finding = new TableComparison(name, before.getOrDefault(part, none), after.getOrDefault(part, none))
                    .find(again == null ? null : again.getOrDefault(part, none));
            findings.add(parts.size() == 1 ? finding : within(part, finding));
        }
        Finding gravest = findings.stream()
                .min(Comparator.comparingInt(finding -> GRAVITY.indexOf(finding.kind())))
                .orElse(new Finding(name, Kind.EQUAL, "", 0, 0, List.of(), List.of(), List.of()));
        return new Finding(
                name,
                gravest.kind(),
                gravest.reason(),
                findings.stream().mapToLong(Finding::rowsBefore).sum(),
                findings.stream().mapToLong(Finding::rowsAfter).sum(),
                findings.stream()
                        .flatMap(finding -> finding.columns().stream())
                        .distinct()
                        .toList(),
                findings.stream()
                        .flatMap(finding -> finding.leftOut().stream())
                        .distinct()
                        .toList(),
                gravest.examples());
    }

    private static Finding within(String part, Finding finding) {
        return new Finding(
                finding.output(),
                finding.kind(),
                finding.reason().isEmpty() ? "" : "in " + part + ", " + finding.reason(),
                finding.rowsBefore(),
                finding.rowsAfter(),
                finding.columns(),
                finding.leftOut(),
                finding.examples());
    }
}
