package dev.stoker.linkage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.stoker.linkage.Shape.Member;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** What one jar has to do with the classes that are to move: where it names them, and to whom it hands them. */
final class Survey {
    /**
     * Objects of a group's classes pass between the jar and a class of another.
     *
     * @param jar the other jar
     * @param partner the class there
     */
    record Exchange(Path jar, String partner, String group) {}

    /** The entries that name something that moves. */
    final Set<String> mentioning = new HashSet<>();
    /** The classes that may have a Scala signature. */
    final Set<String> pickled = new HashSet<>();

    final Map<String, Exchange> exchanges = new LinkedHashMap<>();
    private final Path jar;
    private final Relocation relocation;
    private final Renamer renamer;
    private final Classes classes;
    private final Shipment shipment;
    private final Set<String> seen = new HashSet<>();
    private boolean usesSpark;
    private boolean hasPickle;

    /** Who wrote a jar. */
    enum Author {
        LIBRARY,
        /** A {@code jar} dependency, which is most often the user's own code. */
        LOCAL_JAR,
        USER
    }

    /** {@code classes} has the libraries as they were published, ahead of the runtime. */
    Survey(Path jar, Relocation relocation, Classes classes, Shipment shipment, Author author) throws IOException {
        this.jar = jar;
        this.usesSpark = author == Author.USER;
        this.relocation = relocation;
        this.renamer = new Renamer(relocation, author != Author.LIBRARY);
        this.classes = classes;
        this.shipment = shipment;
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Jars.filesOf(zip)) {
                read(zip, entry);
            }
        }
    }

    Set<String> groups() {
        return renamer.mentioned();
    }

    /** Whether it was written for Spark, and so may use whatever Spark ships. */
    boolean countsOnSpark() {
        return usesSpark;
    }

    private void read(ZipFile zip, ZipEntry entry) throws IOException {
        String name = entry.getName();
        int before = renamer.mentions();
        boolean moved = !RelocatedJar.placeOf(name, renamer).equals(name);
        Pool pool = name.endsWith(Names.CLASS) ? Pool.of(Jars.read(zip, entry)) : null;
        if (pool != null) {
            hasPickle = false;
            boolean namesPackages = renamer.namesPackages(pool, moved);
            pool.rewrite(text -> note(text, namesPackages));
            if (hasPickle && pool.java() <= Pool.NEWEST_JAVA) {
                pickled.add(name);
            }
        } else if (renamer.readsResource(entry)) {
            renamer.renameInResource(name, new String(Jars.read(zip, entry), ISO_8859_1));
        }
        if (renamer.mentions() > before) {
            mentioning.add(name);
            if (pool != null) {
                findExchanges(pool);
            }
        }
    }

    private String note(String text, boolean namesPackages) {
        usesSpark = usesSpark || text.startsWith(Names.SPARK);
        hasPickle = hasPickle || text.startsWith("Lscala/reflect/Scala");
        renamer.constant(text, namesPackages);
        return text;
    }

    private void findExchanges(Pool pool) {
        for (Pool.Reference reference : pool.references()) {
            if (namesMoved(reference.selector()) && seen.add(reference.key())) {
                Shape owner = classes.find(reference.owner());
                note(owner == null ? null : classes.resolve(owner, reference.selector()), owner, reference.selector());
            }
        }
        for (String name : pool.classes()) {
            if (seen.add(name) && isElsewhere(name)) {
                findMovedSupertypes(name);
            }
        }
        findOverrides(pool);
    }

    /** Spark's own classes are left out: that a row is serializable by Kryo says nothing of the code that uses it. */
    private boolean isElsewhere(String name) {
        String folder = Names.folderOf(name);
        return name.charAt(0) != '['
                && !name.startsWith("java/")
                && !shipment.isFixed(folder)
                && !jar.equals(classes.jarOf(name));
    }

    private void findMovedSupertypes(String name) {
        Shape shape = classes.find(name);
        if (shape != null) {
            for (Shape type : classes.ancestry(shape).types()) {
                add(shape, relocation.groupOfClass(type.name));
            }
        }
    }

    private void findOverrides(Pool pool) {
        Shape shape = new Shape(pool.reader().getClassName(), pool, Shape.Origin.LIBRARY, jar, false);
        for (Member member : shape.members.values()) {
            if (member.isVirtual() && namesMoved(member.selector())) {
                for (String name : shape.parents) {
                    Shape parent = name.startsWith("java/") ? null : classes.find(name);
                    note(parent == null ? null : classes.resolve(parent, member.selector()), null, member.selector());
                }
            }
        }
    }

    private boolean namesMoved(String selector) {
        for (String type : selector.indexOf(';') < 0 ? List.<String>of() : Names.typesIn(selector)) {
            if (!type.startsWith("java/") && relocation.groupOfClass(type) != null) {
                return true;
            }
        }
        return false;
    }

    private void note(@Nullable Member member, @Nullable Shape otherwise, String selector) {
        Shape partner = member == null ? otherwise : member.owner();
        if (partner != null) {
            for (String type : Names.typesIn(selector)) {
                add(partner, relocation.groupOfClass(type));
            }
        }
    }

    private void add(Shape partner, @Nullable String group) {
        if (group != null && !partner.jar.equals(jar) && partner.origin != Shape.Origin.JDK) {
            exchanges.putIfAbsent(
                    partner.jar + " " + Names.folderOf(partner.name) + " " + group,
                    new Exchange(partner.jar, partner.name, group));
        }
    }
}
