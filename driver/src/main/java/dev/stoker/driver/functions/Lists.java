package dev.stoker.driver.functions;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.python.PythonUtils;
import scala.collection.Iterator;
import scala.collection.Seq;

/** Scala's sequences, by the few calls that link alike in Scala 2.12 and 2.13. */
final class Lists {
    private Lists() {}

    static <T> List<T> toJava(Seq<T> items) {
        List<T> list = new ArrayList<>();
        for (Iterator<T> each = items.iterator(); each.hasNext(); ) {
            list.add(each.next());
        }
        return list;
    }

    static <T> scala.collection.immutable.List<T> toScala(List<T> items) {
        return PythonUtils.toList(items);
    }
}
