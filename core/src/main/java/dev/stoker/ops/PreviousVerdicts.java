package dev.stoker.ops;

import dev.stoker.history.Verdicts;
import dev.stoker.trial.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the stored verdicts say about one upgrade, with the code, libraries and settings that both sides have now. */
final class PreviousVerdicts {
    /** The field of a verdict with the day on which a trial last found different outputs. */
    static final String LAST_DIFFERENCE = "lastDifference";

    private static final String SEPARATOR = "+";

    private final String codeKey;
    private final String dataKey;
    private final List<Verdicts.Stored> verdicts = new ArrayList<>();

    /** {@code codeKey} is the {@link Side#key} of the baseline, followed by that of the candidate. */
    PreviousVerdicts(Path root, Side baseline, String codeKey) throws IOException {
        this.codeKey = codeKey;
        dataKey = baseline.computeDataKey();
        for (Verdicts.Stored stored : Verdicts.all(root, baseline.plan.name())) {
            if (getCodeKey(stored).equals(codeKey)) {
                verdicts.add(stored);
            }
        }
    }

    /** Returns the record that keeps {@code upgrade} from being made again, on any data, after a run has failed. */
    static Verdicts.Stored createRollback(Verdicts.Stored upgrade, String reason, Instant time) {
        return new Verdicts.Stored(
                getCodeKey(upgrade), upgrade.from(), upgrade.to(), Verdict.STAY, reason, time, Map.of(), Map.of());
    }

    /** Returns the key under which to store a verdict; {@code reusable} is whether it holds while the data key does. */
    String getKey(boolean reusable) {
        return codeKey + SEPARATOR + (reusable ? dataKey : "");
    }

    /** Returns the newest verdict on the same data or, if that is newer, the rollback; null if there is neither. */
    Verdicts.@Nullable Stored findReusable() {
        for (Verdicts.Stored stored : verdicts) {
            boolean isRollback = stored.key().equals(codeKey)
                    && stored.verdict().equals(Verdict.STAY)
                    && !stored.details().containsKey("proven");
            if (isRollback || stored.key().equals(getKey(true))) {
                return stored;
            }
        }
        return null;
    }

    /** Returns the day on which the same two sides last gave different outputs, or null. */
    @Nullable
    Object findLastDifference() {
        return verdicts.stream()
                .map(stored -> stored.details().get(LAST_DIFFERENCE))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static String getCodeKey(Verdicts.Stored stored) {
        int end = stored.key().indexOf(SEPARATOR);
        return end < 0 ? stored.key() : stored.key().substring(0, end);
    }
}
