package dev.stoker.python;

import dev.stoker.project.Dependency;
import dev.stoker.runtime.SparkRuntime;
import java.util.List;

/** Knows the PyPI requirements that other dependencies bring with them. */
public interface Brought {
    Brought NOTHING = new Brought() {};

    /** These dependencies, and then the requirements that they bring. */
    default List<Dependency> addTo(List<Dependency> dependencies, SparkRuntime runtime) {
        return dependencies;
    }
}
