package dev.stoker.driver.rules;

import dev.stoker.driver.sql.ConversionGuards;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Adds the rules to a session. The rewrites change nothing until {@code spark.stoker.rules} names them, and
 * {@link ConversionGuards} nothing outside a SQL pipeline.
 */
public final class Rules extends AbstractFunction1<SparkSessionExtensions, BoxedUnit>
        implements SparkSessionExtensionsProvider {
    private static final Pattern KNOWN_SPARK = Pattern.compile("(3\\.[45]|4\\.[0-3])\\..*");

    /**
     * At this point of the optimiser, views are inlined and filters have settled, while scans, distinct aggregates and
     * floating-point keys have yet to get their physical form.
     */
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        extensions.injectPreCBORule(
                session -> new Rewriter(KNOWN_SPARK.matcher(session.version()).matches()));
        extensions.injectPostHocResolutionRule(ConversionGuards::new);
        return BoxedUnit.UNIT;
    }
}
