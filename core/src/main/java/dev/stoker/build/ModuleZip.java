package dev.stoker.build;

import dev.stoker.python.Requires;
import dev.stoker.python.VirtualEnvironment;
import dev.stoker.store.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The zip file for {@code --py-files}, since executors import nothing from a wheel there. It has the wheel's modules and
 * the locked packages that are pure Python. Code in a zip file cannot open the files beside it, so each top-level name is
 * a stub that unpacks them all, as {@code unpack.py} describes.
 */
final class ModuleZip {
    private static final String UNPACK = "_stoker_unpack";
    private static final Content STUB =
            new Content.Generated("import " + UNPACK + "\n\n" + UNPACK + ".load(__name__)\n");
    /** What an installer adds to a package's description, some of it with paths or times. */
    private static final Set<String> OF_INSTALLER =
            Set.of("RECORD", "INSTALLER", "REQUESTED", "direct_url.json", "uv_cache.json", "uv_build.json");

    /** The packages that it cannot hold, since they have native code. */
    final List<String> lacking = new ArrayList<>();

    private final Wheel wheel;
    private final Path site;
    private final List<Path> descriptions = new ArrayList<>();

    ModuleZip(Wheel wheel, VirtualEnvironment environment) throws IOException {
        this.wheel = wheel;
        this.site = environment.sitePackages();
        for (String name : Selection.namesIn(site)) {
            String distribution = name.split("-", -1)[0];
            if (name.endsWith(".dist-info") && !Requires.PROVIDED.contains(distribution)) {
                if (Files.readString(site.resolve(name).resolve("WHEEL")).contains("-none-any")) {
                    descriptions.add(site.resolve(name));
                } else {
                    lacking.add(distribution);
                }
            }
        }
    }

    /** The text of the script that spark-submit starts. */
    static String launcher(String script) {
        StringBuilder literal = new StringBuilder();
        for (int letter : script.codePoints().toArray()) {
            boolean plain = letter >= ' ' && letter != '"' && letter != '\\';
            literal.append(plain ? Character.toString(letter) : "\\x%02x".formatted(letter));
        }
        return "# Runs the script in the zip file of this name, which --py-files must list.\nimport " + UNPACK + "\n\n"
                + UNPACK + ".run(\"" + literal + "\")\n";
    }

    /** Beyond the wheel's. An environment's path stands for its packages. */
    String fingerprint() {
        return site.toString();
    }

    void write(Path target) throws IOException {
        Map<String, Content> files = new TreeMap<>(wheel.modules);
        for (Path description : descriptions) {
            for (String row : Files.readAllLines(description.resolve("RECORD"))) {
                String path =
                        row.replaceFirst("^\"?(.*?)\"?,[^,]*,[^,]*$", "$1").replace("\"\"", "\"");
                String top = topLevelName(path);
                boolean hidden =
                        wheel.modules.containsKey(top + ".py") || wheel.modules.containsKey(top + "/__init__.py");
                if (!hidden && isOfPackage(path, description)) {
                    files.putIfAbsent(path, new Content.Copied(site.resolve(path)));
                }
            }
        }
        try (Archive archive = new Archive(target)) {
            archive.add(UNPACK + ".py", new Content.Generated(Resource.text(ModuleZip.class, "unpack.py")));
            for (String name : topLevelNames(files.keySet())) {
                archive.add(name + ".py", STUB);
            }
            for (Map.Entry<String, Content> file : files.entrySet()) {
                archive.add("site-packages/" + file.getKey(), file.getValue());
            }
        }
    }

    private boolean isOfPackage(String path, Path description) {
        Path file = site.resolve(path).normalize();
        return file.startsWith(site)
                && !path.contains("__pycache__/")
                && Files.isRegularFile(file)
                && !(description.equals(file.getParent())
                        && OF_INSTALLER.contains(file.getFileName().toString()));
    }

    private static Set<String> topLevelNames(Set<String> paths) {
        Set<String> names = new TreeSet<>();
        for (String path : paths) {
            if (path.endsWith(".py")) {
                names.add(topLevelName(path));
            }
        }
        return names;
    }

    private static String topLevelName(String path) {
        return path.contains("/") ? path.substring(0, path.indexOf('/')) : path.replaceFirst("\\.py$", "");
    }
}
