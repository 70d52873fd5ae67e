package dev.stoker.protocol.cluster;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What every node must have before it runs a task.
 *
 * @param scala the binary version
 * @param outputs the paths of this machine to which the program writes
 * @param inDoubt whether the program must wait for an executor's word before it can delete or write anything
 * @param declaration the cluster's
 */
public record Expected(
        String spark, String scala, List<Manual> libraries, List<String> outputs, boolean inDoubt, Location declaration)
        implements Serializable {

    /** A library with {@code install = "manual"}. */
    public record Manual(String name, String artifact, String fileName, Location declaration) implements Serializable {

        /** The other versions of it among these file names. */
        public List<String> othersIn(List<String> jars) {
            Pattern any = Pattern.compile(Pattern.quote(artifact) + "-\\d.*\\.jar");
            return jars.stream()
                    .filter(jar -> !jar.equals(fileName) && any.matcher(jar).matches())
                    .toList();
        }

        /** Why a node with these jars cannot run the pipeline, or null. */
        public @Nullable Diagnostic problemWith(List<String> jars, String node) {
            List<String> others = othersIn(jars);
            if (others.isEmpty() && jars.contains(fileName)) {
                return null;
            }
            return Diagnostic.of(
                            ClusterError.CLUSTER_LIBRARY,
                            "`" + name + "` must be installed by hand as " + fileName + ", and " + node
                                    + (others.isEmpty() ? " lacks it" : " has " + String.join(", ", others)))
                    .at(declaration)
                    .hint("put " + fileName + (others.isEmpty() ? "" : ", and no other version,")
                            + " in $SPARK_HOME/jars or on \"spark.executor.extraClassPath\" of every node and restart the"
                            + " cluster; or remove install = \"manual\" to have Stoker ship it");
        }
    }
}
