package dev.stoker.resolve;

import dev.stoker.project.Lock;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** How a lock differs from the manifest. */
final class Staleness {
    private Staleness() {}

    /** One sentence for each difference; none if the lock is up to date. */
    static List<String> differences(Lock lock, List<Demand> demands, Map<String, Lock.Artifact> localJars) {
        Map<String, Lock.Resolution> byUser = new TreeMap<>();
        for (Lock.Resolution resolution : lock.resolutions()) {
            for (String user : resolution.usedBy()) {
                byUser.put(user, resolution);
            }
        }
        Set<String> differences = new LinkedHashSet<>();
        for (Demand demand : demands) {
            for (String user : demand.usedBy()) {
                Lock.Resolution locked = byUser.remove(user);
                if (locked == null) {
                    differences.add(user + ": not in the lock");
                } else {
                    compare(lock, locked, demand, user + ": ", differences);
                }
            }
        }
        for (String user : byUser.keySet()) {
            differences.add(user + ": no longer in the manifest");
        }
        for (Map.Entry<String, Lock.Artifact> jar : localJars.entrySet()) {
            Lock.Artifact locked = lock.artifacts().get(jar.getKey());
            if (locked != null && !locked.sha256().equals(jar.getValue().sha256())) {
                differences.add(jar.getKey().substring(Lock.LOCAL.length()) + ": its content has changed");
            }
        }
        return List.copyOf(differences);
    }

    private static void compare(
            Lock lock, Lock.Resolution locked, Demand demand, String user, Set<String> differences) {
        String runtime = demand.runtime().id();
        if (!locked.runtime().equals(runtime)) {
            differences.add(user + "the runtime is " + runtime + ", but locked as " + locked.runtime());
            return;
        } else if (!demand.runtime().digest().equals(lock.runtimes().get(runtime))) {
            differences.add("runtime " + runtime + ": this Stoker lists other jars for it than the one that locked it");
        }
        Map<String, String> before = Demand.requestsOf(locked);
        Map<String, String> now = demand.requests();
        if (before.equals(now) && !before.toString().equals(now.toString())) {
            differences.add(user + "the dependencies are in another order");
        }
        for (Map.Entry<String, String> request : now.entrySet()) {
            String was = before.remove(request.getKey());
            if (!request.getValue().equals(was)) {
                differences.add(user + "`" + request.getKey() + "` is " + request.getValue() + ", but "
                        + (was == null ? "not in the lock" : "locked as " + was));
            }
        }
        for (String name : before.keySet()) {
            differences.add(user + "`" + name + "` is no longer in the manifest");
        }
    }
}
