package dev.stoker.linkage;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Finds the packages in which a library and the runtime have a class of the same name, and which of them can move. */
final class Collisions {
    private static final int MOST_HELPERS = 20;

    /**
     * What a library has in common with one of the runtime's jars.
     *
     * @param classes those that both have
     * @param folders their packages
     */
    record Collision(Path library, Path shipped, List<String> classes, Set<String> folders) {}

    /** A jar's file names by folder, and the folders among them that have classes. */
    private record Listing(
            Map<String, Set<String>> files, Set<String> packages, boolean hasNativeCode, List<Collision> collisions) {}

    /** The collisions that relocation ends. */
    final List<Collision> movable = new ArrayList<>();
    /** Those whose native code is bound to the names of their classes. */
    final List<Collision> bound = new ArrayList<>();

    private final Set<String> hidden = new TreeSet<>();
    private final Jars libraries;
    private final Shipment shipment;
    private final Map<Path, Listing> listings = new LinkedHashMap<>();

    Collisions(Jars libraries, Shipment shipment) throws IOException {
        this.libraries = libraries;
        this.shipment = shipment;
        List<Path> files = libraries.files();
        List<Listing> listed = Parallel.over(files, index -> list(files.get(index)));
        for (int index = 0; index < files.size(); index++) {
            Listing listing = listed.get(index);
            listings.put(files.get(index), listing);
            for (Collision collision : listing.collisions()) {
                if (listing.hasNativeCode() && hasNativeMethod(collision)) {
                    bound.add(collision);
                } else if (!isSameStandard(collision, listing)
                        && !isSameJar(collision, listing)
                        && !isOnlyForCompilers(collision)) {
                    movable.add(collision);
                }
            }
        }
        for (Collision collision : bound) {
            movable.removeIf(other -> other.shipped().equals(collision.shipped()));
        }
    }

    private Listing list(Path jar) throws IOException {
        Map<String, Set<String>> files = new TreeMap<>();
        Set<String> packages = new TreeSet<>();
        Map<Path, Collision> collisions = new LinkedHashMap<>();
        boolean hasNativeCode = false;
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Jars.filesOf(zip)) {
                String name = Names.unversioned(entry.getName());
                String folder = Names.folderOf(name);
                files.computeIfAbsent(folder, _ -> new TreeSet<>()).add(name.substring(name.lastIndexOf('/') + 1));
                hasNativeCode |= JarEntries.isNative(name);
                String type = Names.classOf(name);
                if (type != null) {
                    packages.add(folder);
                    Path shipped = canMove(folder) ? shipment.jars.find(type) : null;
                    if (shipped != null) {
                        Collision collision = collisions.computeIfAbsent(
                                shipped, _ -> new Collision(jar, shipped, new ArrayList<>(), new TreeSet<>()));
                        collision.classes().add(type);
                        collision.folders().add(folder);
                    }
                }
            }
        }
        return new Listing(files, packages, hasNativeCode, List.copyOf(collisions.values()));
    }

    private boolean canMove(String folder) {
        return !shipment.jars.holding(folder).isEmpty()
                && !folder.isEmpty()
                && !shipment.isFixed(folder)
                && !shipment.jdk.hasPackage(folder);
    }

    private boolean hasNativeMethod(Collision collision) {
        for (String name : collision.classes()) {
            Pool pool = libraries.open(collision.library()).getEntry(name + Names.CLASS) == null
                    ? null
                    : Pool.of(libraries.read(collision.library(), name + Names.CLASS));
            if (pool != null
                    && new Shape(name, pool, Shape.Origin.LIBRARY, collision.library(), false)
                            .members.values().stream().anyMatch(member -> member.is(Opcodes.ACC_NATIVE))) {
                return true;
            }
        }
        return false;
    }

    /** A standard API with no class that the runtime lacks must stay, since its implementation may be the runtime's. */
    private boolean isSameStandard(Collision collision, Listing listing) {
        for (String folder : collision.folders()) {
            if (!folder.startsWith("javax/") && !folder.startsWith("jakarta/")) {
                return false;
            }
            for (String file : listing.files().getOrDefault(folder, Set.of())) {
                String type = Names.classOf(folder + '/' + file);
                if (type != null && file.indexOf('$') < 0 && shipment.jars.find(type) == null) {
                    return false;
                }
            }
        }
        return true;
    }

    /** The library holds a copy of the very jar that the runtime has, and that jar needs no other. */
    private boolean isSameJar(Collision collision, Listing listing) {
        List<String> needs = shipment.runtime.needs().get(shipment.groupOf(collision.shipped()));
        if (needs == null || !needs.isEmpty()) {
            return false;
        }
        for (String folder : collision.folders()) {
            for (String file : listing.files().getOrDefault(folder, Set.of())) {
                ZipEntry own = libraries.open(collision.library()).getEntry(folder + '/' + file);
                ZipEntry shipped = shipment.jars.open(collision.shipped()).getEntry(folder + '/' + file);
                if (own != null && (shipped == null || shipped.getCrc() != own.getCrc())) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Annotations that no running program can see, with the few classes that hold or describe them. */
    private boolean isOnlyForCompilers(Collision collision) {
        int others = 0;
        for (String name : collision.classes()) {
            byte[] bytes = shipment.jars.read(collision.shipped(), name + Names.CLASS);
            Pool pool = Pool.of(bytes);
            boolean annotation = pool != null && (pool.reader().getAccess() & Opcodes.ACC_ANNOTATION) != 0;
            others += annotation ? 0 : 1;
            if (others > Math.min(MOST_HELPERS, collision.classes().size() / 2)
                    || (annotation && new String(bytes, StandardCharsets.ISO_8859_1).contains("RUNTIME"))) {
                return false;
            }
        }
        return true;
    }

    /** Whether the library has nothing but its own version of the runtime's jar. */
    boolean isWhole(Collision collision) {
        Listing listing = listings.get(collision.library());
        return listing != null
                && listing.collisions().size() == 1
                && listing.packages().stream()
                        .allMatch(name ->
                                collision.folders().stream().anyMatch(folder -> (name + '/').startsWith(folder + '/')));
    }

    /**
     * Whole packages move, for package access, and with them what the same jar has below them.
     *
     * @param declared the runtime's jars that libraries have asked for, by their keys
     */
    Relocation relocation(Set<String> declared) {
        Map<String, String> groups = new HashMap<>();
        for (Collision collision : movable) {
            collision.folders().forEach(folder -> groups.putIfAbsent(folder, shipment.groupOf(collision.shipped())));
        }
        for (Collision collision : movable) {
            Listing listing = listings.get(collision.library());
            for (String folder :
                    listing == null ? Set.<String>of() : listing.files().keySet()) {
                String group = groupAbove(folder, collision, groups);
                if (group == null && holdsOnlyResourcesOf(folder, collision)) {
                    group = shipment.groupOf(collision.shipped());
                }
                if (group != null && shipment.jars.holding(folder).isEmpty()) {
                    groups.putIfAbsent(folder, group);
                }
            }
        }
        Map<String, Relocation.Folder> folders = new HashMap<>();
        groups.forEach((folder, group) -> {
            Set<String> files = new TreeSet<>();
            listings.values().forEach(listing -> files.addAll(listing.files().getOrDefault(folder, Set.of())));
            folders.put(folder, Relocation.Folder.of(group, files));
        });
        for (Collision collision : movable) {
            for (Path addOn : shipment.addOnsOf(collision.shipped())) {
                String group = shipment.groupOf(addOn);
                if (!declared.contains(group) && !groups.containsValue(group) && hidden.add(group)) {
                    hide(addOn, group, folders);
                }
            }
        }
        return new Relocation(folders);
    }

    /** A folder above a library's packages, such as {@code org/apache/derby} with its list of modules. */
    private boolean holdsOnlyResourcesOf(String folder, Collision collision) {
        return folder.indexOf('/') > 0
                && libraries.holding(folder).isEmpty()
                && collision.folders().stream().anyMatch(below -> below.startsWith(folder + '/'));
    }

    /** New names that no jar answers to. A library that probes for an add-on must not find one for the other copy. */
    private void hide(Path addOn, String group, Map<String, Relocation.Folder> folders) {
        Map<String, List<String>> classes = new HashMap<>();
        for (ZipEntry entry : Jars.filesOf(shipment.jars.open(addOn))) {
            String name = Names.classOf(entry.getName());
            String folder = name == null ? "" : Names.folderOf(name);
            if (name != null && libraries.holding(folder).isEmpty() && canMove(folder)) {
                classes.computeIfAbsent(folder, _ -> new ArrayList<>())
                        .add(name.substring(folder.length() + 1) + Names.CLASS);
            }
        }
        classes.forEach((folder, files) -> folders.putIfAbsent(folder, Relocation.Folder.hidden(group, files)));
    }

    private static @Nullable String groupAbove(String folder, Collision collision, Map<String, String> groups) {
        for (String above = Names.folderOf(folder); !above.isEmpty(); above = Names.folderOf(above)) {
            if (collision.folders().contains(above)) {
                return groups.get(above);
            }
        }
        return null;
    }

    /** The groups that a library has classes of. */
    Set<String> groupsIn(Path library, Relocation relocation) {
        Set<String> groups = new TreeSet<>();
        Listing listing = listings.get(library);
        for (String name : listing == null ? Set.<String>of() : listing.packages()) {
            Relocation.Folder folder = relocation.folder(name);
            if (folder != null) {
                groups.add(folder.group);
            }
        }
        return groups;
    }
}
