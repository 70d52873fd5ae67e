package dev.stoker.driver.functions;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.jspecify.annotations.Nullable;
import scala.Tuple3;
import scala.collection.Seq;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** A project's functions. The subclass is generated, has a static method for each overload, and is found as a service. */
public abstract class FunctionSet extends AbstractFunction1<SparkSessionExtensions, BoxedUnit>
        implements SparkSessionExtensionsProvider, Serializable {
    private static final long serialVersionUID = 1;

    protected abstract Overload[] overloads();

    /** Calls an overload where Spark generates no code. The values are Spark's internal ones. */
    protected abstract @Nullable Object call(int overload, @Nullable Object[] arguments);

    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        for (Builder builder : builders()) {
            extensions.injectFunction(new Tuple3<>(new FunctionIdentifier(builder.name), builder.info(), builder));
        }
        return BoxedUnit.UNIT;
    }

    /** For a session that began without the jar. */
    public void register(SparkSession session) {
        SparkSessionExtensions extensions = new SparkSessionExtensions();
        apply(extensions);
        extensions.registerFunctions(session.sessionState().functionRegistry());
    }

    private List<Builder> builders() {
        Map<String, Builder> byName = new LinkedHashMap<>();
        for (Overload overload : overloads()) {
            byName.computeIfAbsent(overload.function(), Builder::new).overloads.add(overload);
        }
        return List.copyOf(byName.values());
    }

    private final class Builder extends AbstractFunction1<Seq<Expression>, Expression> {
        final String name;
        final List<Overload> overloads = new ArrayList<>();

        Builder(String name) {
            this.name = name;
        }

        ExpressionInfo info() {
            String usage = String.join(
                    "\n", overloads.stream().map(Overload::signature).toList());
            return new ExpressionInfo(
                    FunctionSet.this.getClass().getName(), null, name, usage, "", "", "", "", "", "", "java_udf");
        }

        @Override
        public Expression apply(Seq<Expression> given) {
            List<Expression> arguments = Lists.toJava(given);
            Overload chosen = Overloads.choose(overloads, arguments);
            return new Call(
                    new Call.Target(FunctionSet.this, chosen), Lists.toScala(Overloads.cast(chosen, arguments)));
        }
    }
}
