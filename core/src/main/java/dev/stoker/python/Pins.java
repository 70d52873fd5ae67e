package dev.stoker.python;

import dev.stoker.project.PythonLock.Pin;
import dev.stoker.project.Requirement;
import dev.stoker.protocol.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Locked packages as a requirements file, which uv both writes and reads. */
final class Pins {
    private static final String HASH = "--hash=";

    private Pins() {}

    static String text(List<Pin> pins) {
        StringBuilder text = new StringBuilder();
        for (Pin pin : pins) {
            text.append(pin).append(pin.markers().isEmpty() ? "" : " ; " + pin.markers());
            for (String hash : pin.hashes()) {
                text.append(" " + HASH).append(hash);
            }
            text.append('\n');
        }
        return text.toString();
    }

    /** {@code repositories} holds the id of each package that is bound to one. */
    static List<Pin> read(String text, Map<String, String> repositories) {
        List<Pin> pins = new ArrayList<>();
        for (String line : text.replace("\\\n", " ")
                .replaceAll("(?m)(^|\\s)#.*", "")
                .lines()
                .toList()) {
            if (line.isBlank() || line.startsWith("-")) {
                continue;
            }
            List<String> parts = List.of(line.strip().split("\\s+" + HASH, -1));
            Requirement exact = Requirement.read(parts.get(0));
            if (exact == null || !exact.isExact()) {
                throw Diagnostic.of(
                                PythonError.INVALID_REQUIREMENT,
                                "`" + line.split("[ @]", -1)[0]
                                        + "` does not come from an index, so it cannot be locked")
                        .hint("publish it to an index, or put its code in a folder of `sources`")
                        .exception();
            }
            pins.add(new Pin(
                    exact.key(),
                    exact.versions().substring(2),
                    exact.markers(),
                    repositories.get(exact.key()),
                    List.copyOf(new TreeSet<>(parts.subList(1, parts.size())))));
        }
        return pins;
    }
}
