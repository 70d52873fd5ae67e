// needs: org.typelevel:cats-core_{scala}:2.12.0
// prints: true true
import org.apache.spark.sql.SparkSession;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        // Scala's reflection reads the signatures of a relocated class, and of one that only inherits from it.
        var universe = scala.reflect.runtime.package$.MODULE$.universe();
        scala.reflect.api.Mirrors.RuntimeMirror mirror = (scala.reflect.api.Mirrors.RuntimeMirror) universe.runtimeMirror(Use.class.getClassLoader());
        String parent = cats.kernel.Semigroup.class.getName();
        String monoid = ((scala.reflect.internal.Symbols.Symbol) (Object) mirror.classSymbol(cats.kernel.Monoid.class)).info().parents().mkString();
        var heir = (scala.reflect.internal.Symbols.Symbol) (Object) mirror.classSymbol(cats.EvalSemigroup.class);
        var large = (scala.reflect.internal.Symbols.Symbol) (Object) mirror.classSymbol(cats.kernel.instances.TupleInstances.class);
        boolean longSignature = cats.kernel.instances.TupleInstances.class.isAnnotationPresent(scala.reflect.ScalaLongSignature.class);
        var last = (scala.reflect.internal.Symbols.Symbol) (Object) large.info().decls().last();
        boolean moved = last.info().finalResultType().typeSymbol().fullName().startsWith(cats.kernel.Eq.class.getPackageName());
        return (longSignature && moved && monoid.contains(parent)) + " " + heir.info().baseClasses().contains(mirror.classSymbol(cats.kernel.Semigroup.class));
    }
}
