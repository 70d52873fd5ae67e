package dev.stoker.adopt;

import dev.stoker.project.Dependency;
import dev.stoker.project.Language;
import dev.stoker.runtime.SparkRuntime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A pipeline of a draft. With an empty {@code main} it is code that nothing starts, and only its libraries are written. */
final class Part {
    final Language language;
    final String main;
    final Set<String> sources = new LinkedHashSet<>();
    final List<Dependency> dependencies = new ArrayList<>();
    final List<String> args = new ArrayList<>();
    final Set<String> files = new LinkedHashSet<>();
    final Map<String, String> conf = new LinkedHashMap<>();
    final Map<String, String> env = new LinkedHashMap<>();
    final Set<String> secrets = new LinkedHashSet<>();
    final Set<String> after = new LinkedHashSet<>();
    final String name;
    final SparkRuntime runtime;
    boolean manual;
    boolean hive;

    Part(String name, Language language, String main, SparkRuntime runtime) {
        this.name = name;
        this.language = language;
        this.main = main;
        this.runtime = runtime;
    }

    /** Of two entries for one library, the first counts. */
    void add(Dependency dependency) {
        if (dependencies.stream().noneMatch(other -> other.name().equals(dependency.name()))) {
            dependencies.add(dependency);
        }
    }
}
