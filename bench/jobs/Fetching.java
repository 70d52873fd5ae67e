import coursierapi.Cache;
import coursierapi.Dependency;
import coursierapi.Fetch;
import java.io.File;

/** Fetches coordinates with coursier, into the cache that the first argument names. */
public class Fetching {
    public static void main(String[] args) throws Exception {
        Fetch fetch = Fetch.create().withCache(Cache.create().withLocation(new File(args[0])));
        for (int index = 1; index < args.length; index++) {
            String[] parts = args[index].split(":");
            fetch.addDependencies(Dependency.of(parts[0], parts[1], parts[2]));
        }
        System.out.println(fetch.fetch().size());
    }
}
