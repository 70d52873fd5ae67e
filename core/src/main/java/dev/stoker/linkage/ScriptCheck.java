package dev.stoker.linkage;

import dev.stoker.project.Lock;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.resolve.Library;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.zip.ZipFile;

/** Refuses a {@link ScriptReference} that would get the runtime's copy of a library that the pipeline has relocated. */
final class ScriptCheck {
    private ScriptCheck() {}

    /** Returns one refusal for each library that {@code userCode} uses or the manifest declares, in each file. */
    static List<Refusal> findRefusals(Entry entry, Repaired repaired, UserCode userCode, Shipment shipment)
            throws IOException {
        Relocation relocation = repaired.relocation();
        Set<String> groups = userCode.getRelocatedGroups();
        groups.addAll(findDeclaredGroups(repaired, relocation));
        groups.removeIf(group -> Relocation.isHidden(group)
                || userCode.keepsGroup(group)
                || repaired.shared().contains(group));
        List<Refusal> refusals = new ArrayList<>();
        Set<String> reported = new HashSet<>();
        for (ScriptReference reference : entry.scriptReferences()) {
            String group = relocation.findGroupOfReference(reference.name());
            if (group == null
                    || !groups.contains(group)
                    || entry.accepted().contains(group)
                    || !reported.add(reference.location().file() + ' ' + group)) {
                continue;
            }
            Diagnostic error = Diagnostic.of(
                            LinkError.UNRELOCATED_SCRIPT,
                            "`" + reference.name() + "` would be loaded from the runtime's " + shipment.describe(group)
                                    + ", but pipeline `" + entry.pipeline() + "` has a relocated copy of that library")
                    .at(reference.location())
                    .note("if the runtime's copy is intended, add to the pipeline: accept = [\"" + group + "\"]")
                    .hint("write `" + Relocation.DOTTED_PREFIX + reference.name()
                            + "`; a text script in src/main/resources"
                            + " and a method in [functions] are relocated with the code");
            refusals.add(new Refusal(error, List.of(), ""));
        }
        return refusals;
    }

    private static Set<String> findDeclaredGroups(Repaired repaired, Relocation relocation) throws IOException {
        Set<String> declaredCoordinates = new HashSet<>();
        for (Lock.Root root : repaired.published().dependencies()) {
            declaredCoordinates.add(root.library());
        }
        Set<String> groups = new HashSet<>();
        for (Library library : repaired.published().libraries()) {
            if (declaredCoordinates.contains(library.coordinates())) {
                try (ZipFile jar = new ZipFile(library.file().toFile())) {
                    jar.stream()
                            .map(file -> Names.classOf(file.getName()))
                            .map(className -> className == null ? null : relocation.groupOfClass(className))
                            .filter(Objects::nonNull)
                            .forEach(groups::add);
                }
            }
        }
        return groups;
    }
}
