package dev.stoker.linkage;

import dev.stoker.linkage.Shape.Member;
import dev.stoker.linkage.Shape.Origin;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * The JVM's rules of linking, and how sure a run must be to break one before that is an error. A miss in Spark itself
 * shows a library built for another Spark. Any other class that lacks a member shows two versions that do not fit,
 * which matters on the main road. A class that is absent is most often an optional one.
 */
final class Rules {
    private final Classes classes;
    private final Shipment shipment;
    private final Map<Path, Flaw> flaws;
    private final Set<String> accepted;
    private final Map<String, Finding> findings = new LinkedHashMap<>();

    Rules(Classes classes, Shipment shipment, Map<Path, Flaw> flaws, Set<String> accepted) {
        this.classes = classes;
        this.shipment = shipment;
        this.flaws = flaws;
        this.accepted = accepted;
    }

    List<Finding> findings() {
        return new ArrayList<>(findings.values());
    }

    /** Returns whether the jar may be used in spite of any flaw. */
    boolean checkJar(Path jar, Way way) {
        Flaw flaw = flaws.get(jar);
        if (flaw == null) {
            return true;
        }
        String[] parts = flaw.library().split(":");
        String name = flaw.code().id() + ":" + parts[0] + ":" + parts[1];
        report(Odds.FAR, way, new Finding(flaw.code(), name, jar, "", flaw.fact(), null, way.entry()));
        return accepted.contains(name);
    }

    /** Returns whether a class that the pipeline brings can be loaded, given that its supertypes can. */
    boolean checkClass(Shape shape, Way way) {
        if (!checkJar(shape.jar, way)) {
            return false;
        } else if (shape.java > shipment.java) {
            report(
                    LinkError.CLASS_VERSION,
                    Odds.CERTAIN,
                    way,
                    shape,
                    Flaws.needsJava(shape.java, shipment.java),
                    shape.name,
                    "",
                    null);
            return false;
        }
        boolean loads = true;
        for (int index = 0; index < shape.parents.size(); index++) {
            Shape parent = classes.find(shape.parents.get(index));
            if (parent == null) {
                absent(shape, "extends", shape.parents.get(index), way);
                loads = false;
            } else if (parent.is(Opcodes.ACC_FINAL) || parent.is(Opcodes.ACC_INTERFACE) == (index == 0)) {
                String now = parent.is(Opcodes.ACC_INTERFACE) ? "an interface" : index == 0 ? "final" : "a class";
                mismatch(LinkError.INCOMPATIBLE_CLASS, shape, "extends", parent, "", "is " + now, way);
                loads = false;
            } else {
                checkAccess(shape, parent, way);
            }
        }
        checkFinalMethods(shape, way);
        return loads;
    }

    private void checkFinalMethods(Shape shape, Way way) {
        for (Shape type : classes.ancestry(shape).types()) {
            if (type.jar.equals(shape.jar) || type.origin == Origin.JDK || type.is(Opcodes.ACC_INTERFACE)) {
                continue;
            }
            for (Member member : shape.members.values()) {
                Member above = type.members.get(member.selector());
                if (above != null
                        && above.is(Opcodes.ACC_FINAL)
                        && above.is(Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED)
                        && above.isVirtual()
                        && member.isVirtual()) {
                    mismatch(
                            LinkError.INCOMPATIBLE_CLASS, shape, "overrides", type, member.selector(), "is final", way);
                }
            }
        }
    }

    void absent(Shape from, String verb, String name, Way way) {
        boolean shipped = !shipment.jars.holding(Names.folderOf(name)).isEmpty();
        boolean spark = shipped && name.startsWith(Names.SPARK) && !isModuleOfSpark(from, name);
        boolean scala = name.startsWith("scala/") && shipment.isFixed(Names.folderOf(name));
        LinkError code = spark ? LinkError.SPARK_VERSION : scala ? LinkError.SCALA_VERSION : LinkError.MISSING_CLASS;
        String fact = verb + " " + Names.shown(name) + ", which "
                + (spark
                        ? "Spark " + shipment.runtime.spark() + " lacks"
                        : scala ? "Scala " + shipment.runtime.scala() + " lacks" : "is in no library");
        report(code, spark ? neededInSpark(from) : scala ? Odds.NEAR : Odds.CERTAIN, way, from, fact, name, "", null);
    }

    /** In a library that says it is for this very Spark, a miss is a bug in one corner, and shows no wrong choice. */
    private int neededInSpark(Shape from) {
        return Candidates.namesSpark(from.jar.getFileName().toString(), shipment.runtime) ? Odds.FAR : Odds.REMOTE;
    }

    /** Some packages of Spark's are completed by a module that the distribution leaves out. */
    private static boolean isModuleOfSpark(Shape from, String name) {
        return from.origin == Origin.CODE || name.contains("/avro/") || name.contains("/protobuf/");
    }

    void checkAccess(Shape from, Shape type, Way way) {
        if (!type.is(Opcodes.ACC_PUBLIC) && !type.sharesPackageWith(from)) {
            mismatch(LinkError.ILLEGAL_ACCESS, from, "uses", type, "", hidden(from, type), way);
        }
    }

    void checkCreation(Shape from, Shape type, Way way) {
        if (type.is(Opcodes.ACC_ABSTRACT | Opcodes.ACC_INTERFACE)) {
            mismatch(LinkError.INCOMPATIBLE_CLASS, from, "creates", type, "", "is abstract", way);
        }
    }

    /** The member that a use means, or null if it has none. */
    @Nullable
    Member checkMember(Shape from, Use use, Shape owner, Way way) {
        String selector = use.selector();
        Member member = classes.resolve(owner, selector);
        if (member == null) {
            // The methods of handles take any descriptor.
            if (classes.ancestry(owner).absent() == null && !owner.name.startsWith("java/lang/invoke/")) {
                mismatch(LinkError.MISSING_MEMBER, from, "uses", owner, selector, "is missing", way);
            }
            return null;
        } else if (member.owner().jar.equals(from.jar) && owner.jar.equals(from.jar)) {
            return member;
        }
        if (member.is(Opcodes.ACC_STATIC) != use.isStatic()) {
            String now = use.isStatic() ? "is not static" : "is static";
            mismatch(LinkError.INCOMPATIBLE_CLASS, from, "uses", owner, selector, now, way);
        } else if (selector.indexOf('(') > 0 && use.onInterface() != owner.is(Opcodes.ACC_INTERFACE)) {
            String now = use.onInterface() ? "is in a class, not an interface" : "is in an interface, not a class";
            mismatch(LinkError.INCOMPATIBLE_CLASS, from, "uses", owner, selector, now, way);
        } else if (!canUse(from, member)) {
            mismatch(
                    LinkError.ILLEGAL_ACCESS,
                    from,
                    "uses",
                    member.owner(),
                    selector,
                    hidden(from, member.owner()),
                    way);
        }
        return member;
    }

    private boolean canUse(Shape from, Member member) {
        return member.is(Opcodes.ACC_PUBLIC)
                || (!member.is(Opcodes.ACC_PRIVATE) && member.owner().sharesPackageWith(from))
                || (member.is(Opcodes.ACC_PROTECTED)
                        && classes.ancestry(from).types().contains(member.owner()));
    }

    private static String hidden(Shape from, Shape type) {
        return Names.folderOf(from.name).equals(Names.folderOf(type.name)) && !type.isBrought()
                ? "is not public, and in another class loader"
                : "is not public";
    }

    void unimplemented(Shape type, Member method, Way way) {
        mismatch(
                LinkError.ABSTRACT_METHOD,
                type,
                "does not implement",
                method.owner(),
                method.selector(),
                "is abstract",
                way);
    }

    private void mismatch(LinkError code, Shape from, String verb, Shape type, String selector, String state, Way way) {
        Shape culprit = type;
        // A member that a class lacks of its own is one that it expected to inherit.
        for (Shape above : type.jar.equals(from.jar) ? classes.ancestry(type).types() : List.<Shape>of()) {
            if (culprit == type && !above.jar.equals(from.jar) && above.origin != Origin.JDK) {
                culprit = above;
            }
        }
        boolean spark = culprit.isSpark() && from.origin != Origin.CODE;
        int needed = Odds.NEAR;
        if (spark && code != LinkError.ABSTRACT_METHOD) {
            needed = neededInSpark(from);
        }
        if (culprit.origin == Origin.JDK || culprit.jar.equals(from.jar) || isShaded(from, culprit, selector)) {
            needed = Odds.CERTAIN;
        }
        String fact = verb + " " + Finding.show(type.name, selector) + ", which " + state;
        report(spark ? LinkError.SPARK_VERSION : code, needed, way, from, fact, type.name, selector, culprit.jar);
    }

    /** A library that has renamed a dependency has also renamed it in its calls to the runtime, and avoids those. */
    private boolean isShaded(Shape from, Shape culprit, String selector) {
        for (String name : culprit.isBrought() ? List.<String>of() : Names.typesIn(selector)) {
            Shape type = classes.find(name);
            if (type != null && (type.jar.equals(from.jar) || name.startsWith(Relocation.PREFIX))) {
                return true;
            }
        }
        return false;
    }

    private void report(
            LinkError code,
            int needed,
            Way way,
            Shape from,
            String fact,
            String owner,
            String selector,
            @Nullable Path other) {
        String name = Finding.nameOf(owner, selector);
        report(needed, way, new Finding(code, name, from.jar, Names.shown(from.name), fact, other, way.entry()));
    }

    private void report(int needed, Way way, Finding finding) {
        if (way.doubts() <= needed && !accepted.contains(finding.name())) {
            findings.putIfAbsent(finding.jar() + " " + finding.name(), finding);
        }
    }
}
