package dev.stoker.resolve;

import dev.stoker.project.Legacy;
import dev.stoker.project.Lock;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.protocol.Text;
import dev.stoker.runtime.Catalog;
import java.util.Map;
import java.util.TreeMap;

/** What {@code behave-like} stands for. The lock keeps it, so a Stoker that knows more changes alters no pipeline. */
public final class LegacySettings {
    private LegacySettings() {}

    /** A pipeline's: as they are locked, or else as this Stoker knows them. */
    public static Map<String, String> of(Pipeline pipeline, Text runtime, Lock lock, Catalog catalog) {
        Text like = pipeline.upkeep().behaveLike();
        if (like == null) {
            return Map.of();
        }

        Map<String, String> locked = lock.legacy().get(Legacy.nameOf(like.value(), runtime.value()));
        return locked != null
                ? locked
                : Legacy.settings(
                        like.value(),
                        catalog.get(runtime.value(), runtime.location()).spark(),
                        false);
    }

    /** All that the project's lock is to have. */
    static Map<String, Map<String, String>> allOf(Project project, Lock earlier, Catalog catalog) {
        Map<String, Map<String, String>> all = new TreeMap<>();
        for (Pipeline pipeline : project.pipelines().values()) {
            Text like = pipeline.upkeep().behaveLike();
            if (like != null) {
                all.put(
                        Legacy.nameOf(like.value(), pipeline.runtime().value()),
                        of(pipeline, pipeline.runtime(), earlier, catalog));
            }
        }
        return all;
    }
}
