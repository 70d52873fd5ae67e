package dev.stoker.build;

import dev.stoker.project.StateFolder;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.python.Setup;
import dev.stoker.python.WheelName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** The wheel that setuptools would make of a {@code setup.py}, in the {@code dist/} beside it. */
public final class SetupWheel {
    private final Path root;
    private final Wheel wheel;
    private final Path file;

    /** {@code name} is used if the script gives none. */
    public SetupWheel(Path root, Path script, Setup setup, String name) {
        if (!setup.unsupported().isEmpty()) {
            throw Diagnostic.of(
                            BuildError.UNSUPPORTED_SETUP,
                            "a wheel with " + String.join(" and ", setup.unsupported()) + " needs setuptools")
                    .at(new Location(root.relativize(script).toString(), 0))
                    .hint("list the files in `package_data` or `data_files`, or build this one with `pip wheel`")
                    .exception();
        }
        String typed = setup.name().isEmpty() ? name : setup.name();
        WheelName exact = WheelName.of(typed, setup.version().isEmpty() ? "0.0.0" : setup.version());
        this.root = root;
        this.file = script.resolveSibling("dist").resolve(exact.fileName());
        this.wheel = new Wheel(
                exact,
                "Metadata-Version: 2.1\nName: " + typed.replaceAll("[^\\w.-]+", "-") + "\nVersion: " + exact.version()
                        + "\n" + lines(setup.metadata()));
        setup.modules().forEach((path, source) -> wheel.add(path, new Content.Copied(source)));
        setup.data().forEach((path, source) -> wheel.addData(path, new Content.Copied(source)));
        wheel.addInfo(
                "top_level.txt",
                lines(setup.modules().keySet().stream()
                        .map(path -> path.replaceFirst("/.*|\\.py$", ""))
                        .distinct()
                        .sorted()
                        .toList()));
        if (!setup.entryPoints().isEmpty()) {
            wheel.addInfo("entry_points.txt", setup.entryPoints());
        }
    }

    private static String lines(List<String> lines) {
        return lines.stream().map(line -> line + "\n").collect(Collectors.joining());
    }

    /** More can be added to it until {@link #write}. */
    public Wheel wheel() {
        return wheel;
    }

    public Path file() {
        return file;
    }

    /** Returns false if it was up to date. */
    public boolean write() throws IOException {
        Artifact artifact = new Artifact(root, file, file + wheel.fingerprint());
        if (artifact.isFresh()) {
            return false;
        }
        StateFolder.create(root);
        artifact.write(wheel::write);
        return true;
    }
}
