package dev.stoker.linkage;

import dev.stoker.linkage.Shape.Member;
import dev.stoker.linkage.Shape.Origin;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Finds classes and their members as the JVM does, reading each class when it is first asked for. */
final class Classes {
    private static final Path JDK = Path.of("jdk");

    /** Jars that are asked after the JDK and the layers before them. */
    record Layer(Origin origin, Jars jars) {}

    /**
     * A class and all its supertypes: the superclasses in order, then the interfaces.
     *
     * @param absent a supertype that is nowhere, if there is one
     */
    record Ancestry(List<Shape> types, @Nullable String absent) {}

    private final JdkClasses jdk;
    private final List<Layer> layers;
    private final boolean withCode;
    private final Map<String, Optional<Shape>> shapes = new ConcurrentHashMap<>();
    private final Map<Shape, Ancestry> ancestries = new ConcurrentHashMap<>();

    Classes(JdkClasses jdk, List<Layer> layers, boolean withCode) {
        this.jdk = jdk;
        this.layers = layers;
        this.withCode = withCode;
    }

    @Nullable
    Shape find(String name) {
        Optional<Shape> known = shapes.get(name);
        if (known == null) {
            Optional<Shape> read = Optional.ofNullable(read(name));
            known = shapes.putIfAbsent(name, read);
            known = known == null ? read : known;
        }
        return known.orElse(null);
    }

    /** The jar that has a class, which is not read for this. */
    @Nullable
    Path jarOf(String name) {
        for (Layer layer : layers) {
            Path jar = layer.jars().find(name);
            if (jar != null) {
                return jar;
            }
        }
        return null;
    }

    private @Nullable Shape read(String name) {
        if (jdk.hasPackage(Names.folderOf(name))) {
            byte[] bytes = jdk.read(name);
            return bytes == null ? null : shape(name, bytes, Origin.JDK, JDK);
        }
        for (Layer layer : layers) {
            Path jar = layer.jars().find(name);
            if (jar != null) {
                return shape(name, layer.jars().read(jar, name + Names.CLASS), layer.origin(), jar);
            }
        }
        return null;
    }

    private @Nullable Shape shape(String name, byte[] bytes, Origin origin, Path jar) {
        Pool pool = Pool.of(bytes);
        try {
            return pool == null ? null : new Shape(name, pool, origin, jar, withCode);
        } catch (IllegalArgumentException | IndexOutOfBoundsException damaged) {
            return null;
        }
    }

    Ancestry ancestry(Shape shape) {
        Ancestry known = ancestries.get(shape);
        if (known != null) {
            return known;
        }
        Set<Shape> seen = new LinkedHashSet<>(List.of(shape));
        List<Shape> types = new ArrayList<>(seen);
        String absent = null;
        for (int index = 0; index < types.size(); index++) {
            for (String name : types.get(index).parents) {
                Shape parent = find(name);
                if (parent == null) {
                    absent = absent == null ? name : absent;
                } else if (seen.add(parent)) {
                    types.add(parent);
                }
            }
        }
        List<Shape> ordered = new ArrayList<>();
        List<Shape> interfaces = new ArrayList<>();
        for (Shape type : types) {
            (type != shape && type.is(Opcodes.ACC_INTERFACE) ? interfaces : ordered).add(type);
        }
        ordered.addAll(interfaces);
        Ancestry ancestry = new Ancestry(ordered, absent);
        ancestries.put(shape, ancestry);
        return ancestry;
    }

    /** The member that a reference means, which for an instance's class is also the method that a call runs. */
    @Nullable
    Member resolve(Shape owner, String selector) {
        Member own = owner.members.get(selector);
        if (own != null || selector.charAt(0) == '<') {
            return own;
        }
        Member best = null;
        for (Shape type : ancestry(owner).types()) {
            Member member = type.members.get(selector);
            if (member != null && (!type.is(Opcodes.ACC_INTERFACE) || selector.indexOf('(') < 0)) {
                return member;
            } else if (member != null && member.isVirtual() && (best == null || isBetter(member, best))) {
                best = member;
            }
        }
        return best;
    }

    private boolean isBetter(Member candidate, Member best) {
        return ancestry(candidate.owner()).types().contains(best.owner())
                || (best.is(Opcodes.ACC_ABSTRACT)
                        && !ancestry(best.owner()).types().contains(candidate.owner()));
    }
}
