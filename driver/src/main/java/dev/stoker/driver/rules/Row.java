package dev.stoker.driver.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A row to give for each row of a plan for which {@code wanted} is true. */
record Row(Expression wanted, List<Expression> values) {
    static LogicalPlan emit(List<Row> rows, List<Attribute> output, LogicalPlan plan) {
        if (rows.size() == 1) {
            List<Expression> values = rows.get(0).fitted(output);
            return Catalyst.project(
                    IntStream.range(0, output.size())
                            .mapToObj(index -> Catalyst.alias(values.get(index), output.get(index)))
                            .toList(),
                    Catalyst.filter(rows.get(0).wanted, plan));
        }
        List<List<Expression>> projections = new ArrayList<>();
        for (Row row : rows) {
            List<Expression> values = row.fitted(output);
            values.add(row.wanted);
            projections.add(values);
        }
        Attribute wanted =
                Catalyst.alias(Expressions.nullOf(Conditions.TRUE), "_wanted").toAttribute();
        List<Attribute> columns = new ArrayList<>(output);
        columns.add(wanted);
        return Catalyst.project(output, new Filter(wanted, Catalyst.create(Expand.class, projections, columns, plan)));
    }

    private List<Expression> fitted(List<Attribute> output) {
        List<Expression> fitted = new ArrayList<>();
        for (int index = 0; index < output.size(); index++) {
            fitted.add(Expressions.fit(values.get(index), output.get(index)));
        }
        return fitted;
    }
}
