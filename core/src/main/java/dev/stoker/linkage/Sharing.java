package dev.stoker.linkage;

import dev.stoker.linkage.Survey.Exchange;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Decides for each jar which groups it takes from the runtime. Two jars that hand each other objects of a group must see
 * the same copy of it, and the runtime sees only its own; everywhere else the libraries' copy wins.
 */
final class Sharing {
    private final Relocation relocation;
    private final Shipment shipment;
    private final Map<Path, Set<String>> kept = new LinkedHashMap<>();
    private boolean changed;

    Sharing(Relocation relocation, Shipment shipment) {
        this.relocation = relocation;
        this.shipment = shipment;
    }

    /** The groups for which a jar uses the runtime's copy. */
    Set<String> keptBy(Path jar) {
        return kept.computeIfAbsent(jar, _ -> new TreeSet<>());
    }

    void keep(Path jar, String group) {
        if (!keptBy(jar).contains(group)) {
            keptBy(jar).addAll(shipment.withNeeds(group));
            changed = true;
        }
    }

    /**
     * Makes all agree.
     *
     * @param provided by jar, the groups that it has classes of
     * @param shared the groups of which there is no second copy; it gains those whose own jar must do without
     */
    void settle(Map<Path, Survey> surveys, Map<Path, Set<String>> provided, Set<String> shared) {
        do {
            changed = false;
            for (Map.Entry<Path, Survey> entry : surveys.entrySet()) {
                Path jar = entry.getKey();
                for (String group : entry.getValue().groups()) {
                    if (shared.contains(group)
                            || (Relocation.isHidden(group) && entry.getValue().countsOnSpark())) {
                        keep(jar, group);
                    } else if (keptBy(jar).contains(group)
                            && provided.getOrDefault(jar, Set.of()).contains(group)) {
                        changed |= shared.add(group);
                    }
                }
                for (Exchange exchange : entry.getValue().exchanges.values()) {
                    agree(jar, entry.getValue().countsOnSpark(), exchange);
                }
            }
        } while (changed);
    }

    private void agree(Path jar, boolean countsOnSpark, Exchange exchange) {
        String group = exchange.group();
        String partnersGroup = relocation.groupOfClass(exchange.partner());
        if (shipment.isFixed(Names.folderOf(exchange.partner()))
                || (partnersGroup != null && keptBy(jar).contains(partnersGroup))) {
            keep(jar, group);
        } else if (shipment.has(exchange.jar())) {
            // A library that knows nothing of Spark does not count on what Spark ships: the use is an optional one.
            if (countsOnSpark) {
                keep(jar, group);
            }
        } else if (keptBy(exchange.jar()).contains(group)) {
            keep(jar, group);
        } else if (keptBy(jar).contains(group)) {
            keep(partnersGroup == null ? exchange.jar() : jar, partnersGroup == null ? group : partnersGroup);
        }
    }
}
