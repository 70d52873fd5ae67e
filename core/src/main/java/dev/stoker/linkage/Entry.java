package dev.stoker.linkage;

import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a pipeline's run enters its code and libraries.
 *
 * @param main its main class; without one, any of the user's classes may be used
 * @param texts whatever may name a class or a data source: the values of its conf, its arguments, a script
 * @param accepted the names of the findings that the user accepts
 * @param declarations where the manifest has each dependency, by name
 * @param installed jars that are on the class path ahead of the runtime's without being shipped
 * @param scriptReferences the names in its SQL, its Python modules and script files outside its jars
 */
public record Entry(
        String pipeline,
        @Nullable Text main,
        List<String> texts,
        List<String> accepted,
        Map<String, Location> declarations,
        List<String> installed,
        List<ScriptReference> scriptReferences) {

    /** An entry without script references. */
    public Entry(
            String pipeline,
            @Nullable Text main,
            List<String> texts,
            List<String> accepted,
            Map<String, Location> declarations,
            List<String> installed) {
        this(pipeline, main, texts, accepted, declarations, installed, List.of());
    }
}
