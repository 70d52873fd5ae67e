package dev.stoker.project;

import dev.stoker.protocol.Text;
import dev.stoker.report.Spelling;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the manifest says of a pipeline's trials and of what they have led to.
 *
 * @param trial whether it may be run on the side; null if its owner has not said
 * @param behaveLike the version of Spark whose results it is to keep
 * @param rules the rewrites of its queries that are on
 * @param maxShuffles a whole number
 */
public record Upkeep(
        @Nullable Boolean trial,
        @Nullable Text behaveLike,
        List<Text> rules,
        @Nullable Text maxShuffles) {
    public static final Upkeep NONE = new Upkeep(null, null, List.of(), null);
    public static final List<String> RULES = List.of("fuse-aggregates", "aggregate-to-window", "share-shuffles");

    /** The setting through which Spark learns which of them are on. */
    public static final String RULES_SETTING = "spark.stoker.rules";

    static Upkeep read(Section section) {
        Text behaveLike = section.text(Legacy.KEY);
        if (behaveLike != null && !behaveLike.value().matches("\\d{1,3}\\.\\d{1,3}(\\D.*)?")) {
            section.invalid(
                    behaveLike.location(),
                    "`" + behaveLike.value() + "` is not a version of Spark",
                    "write behave-like = \"3.5.5\", or let `stoker upgrade` write it");
        }
        List<Text> rules = section.list("optimize");
        for (Text rule : rules) {
            if (!RULES.contains(rule.value())) {
                section.invalid(
                        rule.location(),
                        "there is no rule `" + rule.value() + "`",
                        Spelling.hint(rule.value(), RULES, "rules"));
            }
        }
        return new Upkeep(
                section.has("trial") ? section.flag("trial", false) : null,
                behaveLike,
                rules,
                section.count("max-shuffles"));
    }
}
