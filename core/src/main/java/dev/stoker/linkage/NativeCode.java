package dev.stoker.linkage;

import dev.stoker.linkage.Collisions.Collision;
import dev.stoker.linkage.Shape.Member;
import dev.stoker.linkage.Shape.Origin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Compares a library that cannot be renamed with the runtime's version of it. One of the two must serve everybody. */
final class NativeCode {
    private final Collision collision;
    private final Shipment shipment;
    private final Classes own;
    private final Classes shipped;

    NativeCode(Collision collision, Jars libraries, Shipment shipment) {
        this.collision = collision;
        this.shipment = shipment;
        Classes.Layer runtime = new Classes.Layer(Origin.RUNTIME, shipment.jars);
        this.own = new Classes(shipment.jdk, List.of(new Classes.Layer(Origin.FIRST, libraries), runtime), false);
        this.shipped = new Classes(shipment.jdk, List.of(runtime), false);
    }

    /** Whether one of these jars uses something that only the library's version has. */
    boolean isNeededBy(List<Path> jars) throws IOException {
        return firstUse(jars, own, shipped) != null;
    }

    /** What the runtime uses that the library's version lacks, or null if there is nothing. */
    @Nullable
    String breaks() throws IOException {
        boolean lacksAny = false;
        for (String name : collision.classes()) {
            Shape shape = shipped.find(name);
            for (Member member : shape == null ? List.<Member>of() : shape.members.values()) {
                lacksAny |= member.is(Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED) && !has(own, name, member.selector());
            }
        }
        List<Path> others = shipment.jars.files().stream()
                .filter(jar -> !jar.equals(collision.shipped()))
                .toList();
        return lacksAny ? firstUse(others, shipped, own) : null;
    }

    private @Nullable String firstUse(List<Path> jars, Classes having, Classes lacking) throws IOException {
        return Parallel.over(jars, index -> firstUse(jars.get(index), having, lacking)).stream()
                .flatMap(Optional::stream)
                .findFirst()
                .orElse(null);
    }

    private Optional<String> firstUse(Path jar, Classes having, Classes lacking) throws IOException {
        Set<String> folders = new HashSet<>(collision.folders());
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Jars.filesOf(zip)) {
                Pool pool = Names.classOf(entry.getName()) == null ? null : Pool.of(Jars.read(zip, entry));
                if (pool == null || pool.classes().stream().noneMatch(name -> folders.contains(Names.folderOf(name)))) {
                    continue;
                }
                for (Pool.Reference use : pool.references()) {
                    if (folders.contains(Names.folderOf(use.owner()))
                            && has(having, use.owner(), use.selector())
                            && !isIn(lacking, use)) {
                        return Optional.of(Names.shown(pool.reader().getClassName()) + " uses "
                                + Finding.show(use.owner(), use.selector()));
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** A class that only the runtime's version has would still be found, but not its native code. */
    @SuppressWarnings("ReferenceEquality")
    private boolean isIn(Classes classes, Pool.Reference use) {
        Shape owner = classes.find(use.owner());
        return has(classes, use.owner(), use.selector())
                && (classes == shipped || (owner != null && owner.origin == Origin.FIRST));
    }

    private static boolean has(Classes classes, String owner, String selector) {
        Shape shape = classes.find(owner);
        return shape != null && classes.resolve(shape, selector) != null;
    }
}
