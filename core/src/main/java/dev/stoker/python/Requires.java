package dev.stoker.python;

import dev.stoker.project.PythonLock.Pin;
import dev.stoker.runtime.SparkRuntime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Locked packages as the requirements of a wheel. */
public final class Requires {
    /** Whatever starts a pipeline supplies these, in the version of its own Spark. */
    public static final Set<String> PROVIDED = Set.of("pyspark", "py4j");

    private Requires() {}

    public static String of(Pin pin, SparkRuntime runtime) {
        String markers = withoutCeiling(pin.markers(), runtime.newestPython());
        return pin + (markers.isEmpty() ? "" : "; " + markers);
    }

    /**
     * The lock's markers end at the newest Python that Apache supports. Vendors run the same Spark on later ones, where
     * pip would then install the wheel without its requirements.
     */
    static String withoutCeiling(String markers, String newest) {
        String next = "3." + (Integer.parseInt(newest.substring("3.".length())) + 1);
        List<String> alternatives = new ArrayList<>();
        for (String alternative : markers.replace("(", "").replace(")", "").split(" or ", -1)) {
            List<String> conditions = new ArrayList<>(List.of(alternative
                    .replace("python_full_version == '" + newest + ".*'", "python_full_version >= '" + newest + "'")
                    .split(" and ", -1)));
            conditions.remove("python_full_version < '" + next + "'");
            if (conditions.isEmpty()) {
                return "";
            }
            alternatives.add(String.join(" and ", conditions));
        }
        return String.join(" or ", alternatives);
    }
}
