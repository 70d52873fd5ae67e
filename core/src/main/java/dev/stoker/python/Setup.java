package dev.stoker.python;

import dev.stoker.protocol.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What a {@code setup.py} gives to setuptools. A text that it lacks is empty.
 *
 * @param otherExtras the names of the extras that are not for tests
 * @param unsupported what would add files to its wheel that {@code modules} and {@code data} lack
 * @param metadata the lines of a wheel's {@code METADATA} that follow its name and version
 * @param entryPoints the text of {@code entry_points.txt}
 * @param modules what is installed beside other packages, by its path there
 * @param data what is installed at the root of the environment, by its path there
 */
public record Setup(
        String name,
        String version,
        List<Text> forRuns,
        List<Text> forTests,
        List<String> otherExtras,
        List<String> unsupported,
        List<String> metadata,
        String entryPoints,
        Map<String, Path> modules,
        Map<String, Path> data) {}
