package dev.stoker.driver.functions;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.Block;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/**
 * A function in a query. Unlike Spark's {@code StaticInvoke} it shows under the function's name, which becomes that of a
 * column, and it treats nulls for each parameter by itself.
 *
 * <p>Where Scala 2.13 has an immutable sequence in a signature and 2.12 any sequence, this class has both methods.
 */
public final class Call extends Expression implements Serializable {
    private static final long serialVersionUID = 1;

    private final Target target;
    private final scala.collection.immutable.List<Expression> children;
    private final Expression[] arguments;

    /** Two are equal if they call the same static method. */
    public record Target(FunctionSet set, Overload overload) implements Serializable {
        String method() {
            return set.getClass().getName() + ".call" + overload.number();
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Target that && method().equals(that.method());
        }

        @Override
        public int hashCode() {
            return method().hashCode();
        }
    }

    public Call(Target target, Seq<Expression> children) {
        List<Expression> list = Lists.toJava(children);
        this.target = target;
        this.children = Lists.toScala(list);
        this.arguments = list.toArray(new Expression[0]);
    }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode result) {
        Block code = block("");
        StringBuilder before = new StringBuilder();
        List<String> values = new ArrayList<>();
        List<String> present = new ArrayList<>(List.of("true"));
        for (int index = 0; index < arguments.length; index++) {
            ExprCode argument = arguments[index].genCode(context);
            code = code.$plus(argument.code());
            DataType type = arguments[index].dataType();
            String value = argument.value().code();
            if (isArrangedOtherwise(index)) {
                value = "(" + CodeGenerator.javaType(type) + ") " + Values.class.getName() + ".arrange(" + value + ", "
                        + context.addReferenceObj("from", type, DataType.class.getName()) + ", "
                        + context.addReferenceObj("to", parameter(index).type(), DataType.class.getName()) + ")";
            }
            if (parameter(index).takesNull()) {
                String boxed = context.freshName("argument");
                before.append("Object " + boxed + " = null;\nif (!"
                        + argument.isNull().code() + ") { " + boxed + " = "
                        + (CodeGenerator.isPrimitiveType(type) ? CodeGenerator.boxedType(type) + ".valueOf" : "")
                        + "(" + value + "); }\n");
                value = boxed;
            } else {
                present.add("!" + argument.isNull().code());
            }
            values.add(value);
        }
        String call = target.method() + "(" + String.join(", ", values) + ")";
        String isNull = result.isNull().code();
        String value = result.value().code();
        String type = CodeGenerator.javaType(dataType());
        String assignment = value + " = " + call + "; " + isNull + " = false;";
        if (target.overload.nullable()) {
            String returned = context.freshName("returned");
            assignment = "Object " + returned + " = " + call + ";\nif (" + returned + " != null) { " + isNull
                    + " = false; " + value + " = ((" + CodeGenerator.boxedType(dataType()) + ") " + returned + ")"
                    + (CodeGenerator.isPrimitiveType(dataType()) ? "." + type + "Value()" : "") + "; }";
        }
        code = code.$plus(block("boolean " + isNull + " = true;\n" + type + " " + value + " = "
                + CodeGenerator.defaultValue(dataType(), false) + ";\nif (" + String.join(" && ", present) + ") {\n"
                + before + assignment + "\n}"));
        return result.copy(code, result.isNull(), result.value());
    }

    /** The constructor's sequences are of another class in Scala 2.13. */
    private static Block block(String text) {
        try {
            return (Block) CodeBlock.class.getConstructors()[0].newInstance(
                    Lists.toScala(List.of(text)), Lists.toScala(List.of()));
        } catch (ReflectiveOperationException unknown) {
            throw new LinkageError("this Spark generates code in a way that Stoker does not know", unknown);
        }
    }

    @Override
    public @Nullable Object eval(InternalRow row) {
        @Nullable Object[] values = new Object[arguments.length];
        for (int index = 0; index < values.length; index++) {
            Object value = arguments[index].eval(row);
            if (value == null && !parameter(index).takesNull()) {
                return null;
            }
            values[index] = isArrangedOtherwise(index)
                    ? Values.arrange(
                            value, arguments[index].dataType(), parameter(index).type())
                    : value;
        }
        return target.set.call(target.overload.number(), values);
    }

    private Overload.Parameter parameter(int index) {
        return target.overload.parameters().get(index);
    }

    private boolean isArrangedOtherwise(int index) {
        DataType type = parameter(index).type();
        return Values.isNested(type)
                && !arguments[index].dataType().catalogString().equals(type.catalogString());
    }

    @Override
    public DataType dataType() {
        return target.overload.result();
    }

    @Override
    public boolean nullable() {
        boolean nullable = target.overload.nullable();
        for (int index = 0; index < arguments.length; index++) {
            nullable |= arguments[index].nullable() && !parameter(index).takesNull();
        }
        return nullable;
    }

    @Override
    public boolean deterministic() {
        return target.overload.deterministic() && super.deterministic();
    }

    @Override
    public String prettyName() {
        return target.overload.function();
    }

    @Override
    public String toString() {
        return prettyName() + "("
                + String.join(
                        ", ",
                        Lists.toJava(children).stream().map(String::valueOf).toList()) + ")";
    }

    @Override
    public scala.collection.immutable.Seq<Expression> children() {
        return children;
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> others) {
        return new Call(target, others);
    }

    public TreeNode<?> withNewChildrenInternal(scala.collection.immutable.IndexedSeq<Expression> others) {
        return new Call(target, others);
    }

    @Override
    public int productArity() {
        return 2;
    }

    @Override
    public Object productElement(int index) {
        return index == 0 ? target : children;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof Call;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Call that && target.equals(that.target) && children.equals(that.children);
    }

    @Override
    public int hashCode() {
        return Objects.hash(target, children);
    }
}
