package dev.stoker.build;

import dev.stoker.project.PythonLock;
import dev.stoker.project.PythonLock.Pin;
import dev.stoker.python.Requires;
import dev.stoker.python.WheelName;
import dev.stoker.runtime.SparkRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A wheel, as PEP 427 describes it. The same entries give the same bytes. */
public final class Wheel {
    private static final String FORMAT =
            "Wheel-Version: 1.0\nGenerator: stoker\nRoot-Is-Purelib: true\nTag: py3-none-any\n";

    /** What is installed beside other packages, by its path there. */
    final NavigableMap<String, Content> modules = new TreeMap<>();

    private final NavigableMap<String, Content> data = new TreeMap<>();
    private final WheelName name;
    private final String metadata;

    Wheel(WheelName name, PythonLock packages, SparkRuntime runtime) {
        this(name, metadata(name, packages, runtime));
    }

    Wheel(WheelName name, String metadata) {
        this.name = name;
        this.metadata = metadata;
    }

    private static String metadata(WheelName name, PythonLock packages, SparkRuntime runtime) {
        StringBuilder text = new StringBuilder("Metadata-Version: 2.1\nName: " + name.name() + "\nVersion: "
                + name.version() + "\nRequires-Python: >=" + packages.oldestPython() + "\n");
        for (Pin pin : packages.pins()) {
            if (!Requires.PROVIDED.contains(pin.name())) {
                text.append("Requires-Dist: " + Requires.of(pin, runtime) + "\n");
            }
        }
        return text.toString();
    }

    /** Adds a module or a package's data file, as in {@code shop/lib/udfs.jar}. It reaches executors too. */
    public void add(String path, Content content) {
        modules.put(path, content);
    }

    /** The same for a file that spark-submit is given in another way. */
    public void addForPip(String path, Content content) {
        data.put(path, content);
    }

    /** Adds a file that is installed at the root of the environment. */
    void addData(String path, Content content) {
        data.put(name.stem() + ".data/data/" + path, content);
    }

    /** Adds a file beside {@code METADATA}. */
    void addInfo(String file, String text) {
        data.put(name.stem() + ".dist-info/" + file, new Content.Generated(text));
    }

    String fingerprint() throws IOException {
        return FORMAT + metadata + Content.fingerprint(modules) + Content.fingerprint(data);
    }

    void write(Path target) throws IOException {
        String info = name.stem() + ".dist-info/";
        Map<String, Content> described = new TreeMap<>(Map.of(
                info + "METADATA", new Content.Generated(metadata), info + "WHEEL", new Content.Generated(FORMAT)));
        StringBuilder record = new StringBuilder();
        try (Archive archive = new Archive(target)) {
            for (Map<String, Content> part : List.of(modules, data, described)) {
                for (Map.Entry<String, Content> entry : part.entrySet()) {
                    record.append(cell(entry.getKey()) + "," + archive.add(entry.getKey(), entry.getValue()) + "\n");
                }
            }
            archive.add(info + "RECORD", new Content.Generated(record + info + "RECORD,,\n"));
        }
    }

    private static String cell(String text) {
        return text.matches("[^,\"\r\n]*") ? text : '"' + text.replace("\"", "\"\"") + '"';
    }
}
