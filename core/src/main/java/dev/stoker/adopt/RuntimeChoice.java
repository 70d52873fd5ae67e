package dev.stoker.adopt;

import dev.stoker.project.Project;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.Release;
import dev.stoker.runtime.SparkRuntime;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the runtime that is nearest to the Spark for which a program was written. */
final class RuntimeChoice {
    /** The last line before ANSI mode and Scala 2.13, on which code that names no version most likely works. */
    private static final String USUAL_LINE = "3.5";

    private final Catalog catalog;
    private final @Nullable SparkRuntime forced;
    private final Draft draft;

    RuntimeChoice(Catalog catalog, @Nullable String forced, Draft draft) {
        this.catalog = catalog;
        this.forced = forced == null ? null : catalog.get(forced, new Location("--runtime", 0));
        this.draft = draft;
    }

    /** {@code scala} is a binary version, or empty. */
    SparkRuntime nearest(Text spark, String scala) {
        Matcher numbers = Pattern.compile("(\\d{1,4}\\.\\d{1,4})(\\.\\d{1,4})?").matcher(spark.value());
        if (!numbers.find()) {
            return usual(scala, spark.location());
        }
        String version = numbers.group(1) + Objects.requireNonNullElse(numbers.group(2), ".999");
        List<SparkRuntime> line = preferring(inLine(numbers.group(1)), scala);
        if (line.isEmpty() && forced == null) {
            throw unsupported(numbers.group(), spark.location());
        }
        SparkRuntime chosen = forced != null
                ? forced
                : line.stream()
                        .filter(runtime -> Release.compare(runtime.spark(), version) >= 0)
                        .findFirst()
                        .orElse(line.getLast());
        if (!(chosen.spark() + ".").startsWith(numbers.group() + ".")) {
            draft.omit(
                    spark.location(),
                    "this is for Spark " + numbers.group() + ", and gets runtime " + chosen.id(),
                    line.contains(chosen)
                            ? "for exactly that release, use `stoker runtime add " + numbers.group()
                                    + "` and set `runtime`"
                            : "run `stoker check` and your tests, and read Spark's migration guide");
        }
        if (!scala.isEmpty() && !scala.equals(chosen.scalaBinary())) {
            draft.omit(
                    spark.location(),
                    "this is for Scala " + scala + ", and runtime " + chosen.id() + " has " + chosen.scalaBinary(),
                    "sources are compiled anew and libraries follow {scala}; a jar of your own must be rebuilt");
        }
        return chosen;
    }

    /** For a range of versions: the usual line if it is allowed, or else the oldest that is. */
    SparkRuntime within(Predicate<String> allows, Text range) {
        List<SparkRuntime> allowed = catalog.apache().stream()
                .filter(runtime -> allows.test(runtime.spark()))
                .toList();
        if (allowed.isEmpty() || forced != null) {
            boolean old = allowed.isEmpty() && range.value().startsWith("<") && allows.test("3.3.0");
            return forced != null && allows.test(forced.spark())
                    ? forced
                    : nearest(old ? new Text("3.3", range.location()) : range, "");
        }
        String line = allowed.stream().anyMatch(inLine(USUAL_LINE)::contains)
                ? USUAL_LINE
                : Release.line(allowed.get(0).spark());
        return newest(inLine(line).stream().filter(allowed::contains).toList());
    }

    /** For a program that names no Spark. */
    SparkRuntime usual(String scala, Location place) {
        if (forced != null) {
            return forced;
        }
        Project existing = draft.existing;
        SparkRuntime present = existing != null
                ? catalog.get(existing.runtime().value(), existing.runtime().location())
                : draft.parts.isEmpty() ? null : draft.parts.get(0).runtime;
        if (present != null && (scala.isEmpty() || scala.equals(present.scalaBinary()))) {
            return present;
        }
        SparkRuntime chosen = standard(scala);
        draft.omit(
                place,
                "nothing names a version of Spark, so the runtime is " + chosen.id(),
                "set `runtime` to your cluster's; `stoker runtime list` shows them all");
        return chosen;
    }

    SparkRuntime standard(String scala) {
        return newest(inLine(scala.equals("2.13") ? "4.0" : USUAL_LINE));
    }

    /** The manifest is for a team, so a runtime that was added on this machine is taken only if no other will do. */
    private static SparkRuntime newest(List<SparkRuntime> fitting) {
        List<SparkRuntime> builtIn = fitting.stream()
                .filter(each -> Catalog.builtIn().has(each.id()))
                .toList();
        List<SparkRuntime> best = builtIn.isEmpty() ? fitting : builtIn;
        return best.getLast();
    }

    private List<SparkRuntime> inLine(String line) {
        return catalog.releases().stream()
                .filter(release ->
                        release.isApache() && Release.line(release.spark()).equals(line))
                .map(release -> catalog.get(release.id(), null))
                .toList();
    }

    private static List<SparkRuntime> preferring(List<SparkRuntime> runtimes, String scala) {
        List<SparkRuntime> same = runtimes.stream()
                .filter(runtime -> runtime.scalaBinary().equals(scala))
                .toList();
        return same.isEmpty() ? runtimes : same;
    }

    private StokerException unsupported(String spark, Location place) {
        Release oldest = Catalog.builtIn().releases().get(0);
        String line = Release.line(oldest.spark());
        boolean old = Release.compare(Release.line(spark + ".0") + ".0", oldest.spark()) < 0;
        return Diagnostic.of(
                        ImportError.UNSUPPORTED_SPARK,
                        "this is for Spark " + spark + ", and Stoker "
                                + (old ? "runs Spark " + line + " and newer" : "has no runtime of that line"))
                .at(place)
                .hint(
                        old
                                ? "import it with `--runtime " + oldest.id()
                                        + "`; then `stoker check` shows what must change for that Spark"
                                : "add it with `stoker runtime add " + spark
                                        + "`, or choose another with `--runtime R`")
                .exception();
    }
}
