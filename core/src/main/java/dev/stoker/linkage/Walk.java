package dev.stoker.linkage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stoker.linkage.Shape.Member;
import dev.stoker.linkage.Shape.Origin;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;

/**
 * Follows a pipeline's code into its libraries, and has the {@link Rules} check each use on the way. A virtual call goes
 * to the classes that are created somewhere on the walk. The runtime's code is not entered: it is taken to call every
 * method of its own that a created class overrides.
 */
final class Walk {
    static final String DATA_SOURCES = "org.apache.spark.sql.sources.DataSourceRegister";

    /** The subject of the facts that are a format, a space, and its data source. */
    private static final String FORMATS = "f";

    // The other subjects of facts, each followed by a class's name.
    private static final String STATE = "t";
    private static final String METHODS = "m";
    private static final String SUBTYPES = "s";
    private static final String CALLS = "c";
    private static final String USES = "u";

    private static final String LOADED = "loaded";
    private static final String BROKEN = "broken";
    private static final String STARTED = "started";
    private static final String CREATED = "created";
    private static final String NAMED = "named";

    private record Step(Member method, Way way) {}

    private final Classes classes;
    private final List<Jars> brought;
    private final Rules rules;
    private final Facts facts;
    /** By their doubts. The surest go first, so that few methods are walked twice. */
    private final List<Deque<Step>> waiting = new ArrayList<>();

    /** {@code brought} has the user's jars and the libraries. */
    Walk(Classes classes, List<Jars> brought, Rules rules, Facts facts) {
        this.classes = classes;
        this.brought = brought;
        this.rules = rules;
        this.facts = facts;
        while (waiting.size() <= Odds.REMOTE) {
            waiting.add(new ArrayDeque<>());
        }
    }

    void finish() {
        for (int doubts = 0; doubts < waiting.size(); doubts++) {
            Step step = waiting.get(doubts).poll();
            if (step != null) {
                walk(step.method(), step.way());
                doubts = -1;
            }
        }
    }

    void enterMain(Member main) {
        Way way = new Way(Odds.CERTAIN, Names.shown(main.owner().name) + ".main");
        if (start(main.owner(), way)) {
            reach(main, way);
        }
    }

    /** Goes through all of a class of the user's that is new or has changed, since any of it may now be reached. */
    void revisit(String name) {
        Shape shape = classes.find(name);
        if (shape == null || !shape.isBrought()) {
            return;
        }
        Way way = new Way(Odds.CERTAIN, Names.shown(name));
        for (Member method : shape.members.values()) {
            waiting.get(Odds.CERTAIN).add(new Step(method, way));
        }
        // What it has from the JDK alone, the compiler has checked.
        boolean inherits = false;
        for (String parent : shape.parents) {
            Shape above = parent.startsWith("java/") ? null : classes.find(parent);
            inherits |= !parent.startsWith("java/");
            if (above != null) {
                start(above, way);
            }
        }
        if (inherits) {
            rules.checkClass(shape, way);
            facts.raise(SUBTYPES + name, name, Odds.CERTAIN);
        }
        for (String subtype : List.copyOf(facts.of(SUBTYPES + name).keySet())) {
            Shape created = inherits || !subtype.equals(name) ? classes.find(subtype) : null;
            if (created != null) {
                connect(created, way);
            }
        }
    }

    /** A text of the pipeline's, which may name a plug-in by its class or a data source by its format or package. */
    void enterText(String text, Way way) {
        for (String format : List.copyOf(facts.of(FORMATS).keySet())) {
            int space = format.lastIndexOf(' ');
            if (Names.hasWord(text, format.substring(0, space))) {
                enterClass(format.substring(space + 1), way.then(Odds.CONDITIONAL));
            }
        }
        for (String word : Names.words(text)) {
            String name = word.replace('.', '/');
            enterClass(name, way.then(Odds.CONDITIONAL));
            if (!name.equals(word)) {
                enterClass(name + "/DefaultSource", way.then(Odds.CONDITIONAL));
            }
        }
    }

    /** A class that is used by reflection. Of the user's own, any method may be called. */
    void enterClass(String name, Way way) {
        boolean isThere = false;
        for (Jars jars : brought) {
            isThere = isThere || facts.of(STATE + name).containsKey(NAMED) || jars.find(name) != null;
        }
        Shape shape = isThere && facts.raise(STATE + name, NAMED, way.doubts()) ? classes.find(name) : null;
        if (shape != null && shape.isBrought() && create(shape, way)) {
            for (Member member : shape.members.values()) {
                if (shape.origin == Origin.CODE || member.selector().equals("<init>()V")) {
                    reach(member, way);
                } else if (member.isConstructor()) {
                    reach(member, way.then(Odds.CONDITIONAL));
                }
            }
        }
    }

    /** The providers of a service, whose name has dots. */
    void enterService(String service, Way way) {
        for (Jars jars : brought) {
            for (Path jar : jars.holding(Names.SERVICES + service)) {
                if (facts.raise(STATE + Names.SERVICES + service, jar.toString(), way.doubts())) {
                    for (String line : new String(jars.read(jar, Names.SERVICES + service), UTF_8).split("\n")) {
                        String name = line.split("#", -1)[0].strip().replace('.', '/');
                        if (service.equals(DATA_SOURCES)) {
                            enterDataSource(name, way);
                        } else {
                            enterClass(name, way);
                        }
                    }
                }
            }
        }
    }

    /** Spark creates every data source to ask for its format, and goes on only with one that the pipeline names. */
    private void enterDataSource(String name, Way way) {
        Shape shape = classes.find(name);
        String format = shape == null ? null : Formats.of(shape, classes);
        Member constructor = shape == null ? null : shape.members.get("<init>()V");
        if (shape == null || format == null || constructor == null) {
            enterClass(name, way);
        } else if (start(shape, way)) {
            reach(constructor, way);
            create(shape, way.then(Odds.REMOTE));
            facts.raise(FORMATS, format + ' ' + name, Odds.CERTAIN);
        }
    }

    private void reach(Member method, Way way) {
        Shape owner = method.owner();
        if (owner.isBrought() && !method.uses().isEmpty()) {
            Way sure = owner.origin == Origin.CODE ? new Way(Odds.CERTAIN, way.entry()) : way;
            if (facts.raise(METHODS + owner.name, method.selector(), sure.doubts())) {
                waiting.get(sure.doubts()).add(new Step(method, sure));
            }
        }
    }

    private void walk(Member method, Way way) {
        Shape from = method.owner();
        boolean isUsers = from.origin == Origin.CODE;
        Way here = isUsers
                ? new Way(way.doubts(), Names.shown(from.name) + "." + Finding.memberName(method.selector()))
                : way;
        for (Use use : method.uses()) {
            if (use.kind() == Use.Kind.TEXT) {
                enterText(isUsers ? use.owner() : "", here);
            } else if (!isUsers || isNew(from, use)) {
                follow(from, use, here.then(use.doubts()));
            }
        }
    }

    /** The compiler has checked the user's uses of the JDK, and an earlier walk perhaps others. */
    private boolean isNew(Shape from, Use use) {
        if (use.owner().startsWith("java/")) {
            return use.kind() == Use.Kind.LITERAL;
        }
        return facts.raise(USES + from.name, use.kind().ordinal() + use.owner() + '.' + use.selector(), Odds.CERTAIN);
    }

    private void follow(Shape from, Use use, Way way) {
        Shape owner = classes.find(use.owner());
        if (owner == null) {
            if (!use.forgiven()) {
                rules.absent(from, "uses", use.owner(), way);
            }
            return;
        } else if (!load(owner, way)) {
            return;
        }
        boolean checked = !use.forgiven();
        if (checked && !owner.jar.equals(from.jar)) {
            rules.checkAccess(from, owner, way);
        }
        if (use.kind() == Use.Kind.NEW) {
            rules.checkCreation(from, owner, way);
            create(owner, way);
        } else if (use.kind() == Use.Kind.LITERAL) {
            enterService(owner.name.replace('/', '.'), way.then(Odds.CONDITIONAL));
            if (owner.origin == Origin.CODE || from.origin == Origin.CODE) {
                enterClass(owner.name, way.then(Odds.CONDITIONAL));
            } else if (owner.isBrought()
                    && classes.ancestry(owner).types().stream().anyMatch(Shape::isSpark)) {
                // As when a library registers its expressions.
                enterClass(owner.name, way.then(Odds.REMOTE));
            }
        } else if (use.kind() != Use.Kind.TYPE) {
            Member member = checked ? rules.checkMember(from, use, owner, way) : classes.resolve(owner, use.selector());
            if (member != null) {
                use(from, use, owner, member, way);
            }
        }
    }

    private void use(Shape from, Use use, Shape owner, Member member, Way way) {
        if (use.isStatic()) {
            start(member.owner(), way);
        }
        if (use.kind() != Use.Kind.VIRTUAL || !member.isVirtual()) {
            reach(member, way);
            return;
        } else if (from.origin == Origin.CODE) {
            // The user has the object, even if reflection made it.
            reach(member, way);
        }
        if (owner.isBrought() && facts.raise(CALLS + owner.name, use.selector(), way.doubts())) {
            for (Map.Entry<String, Integer> subtype :
                    facts.of(SUBTYPES + owner.name).entrySet()) {
                Shape created = classes.find(subtype.getKey());
                if (created != null) {
                    dispatch(created, owner, use.selector(), way.given(subtype.getValue()));
                }
            }
        }
    }

    private void dispatch(Shape created, Shape called, String selector, Way way) {
        Member method = classes.resolve(created, selector);
        Way taken = created == called ? way : way.then(Odds.CONDITIONAL);
        if (method != null && !method.is(Opcodes.ACC_ABSTRACT)) {
            reach(method, taken);
        } else if (method != null && !created.is(Opcodes.ACC_ABSTRACT)) {
            rules.unimplemented(created, method, taken);
        }
    }

    private boolean load(Shape shape, Way way) {
        if (!shape.isBrought()) {
            return true;
        }
        String subject = STATE + shape.name;
        if (facts.raise(subject, LOADED, way.doubts())) {
            boolean loads = rules.checkClass(shape, way);
            for (String name : shape.parents) {
                Shape parent = classes.find(name);
                loads &= parent != null && load(parent, way);
            }
            if (!loads) {
                facts.raise(subject, BROKEN, Odds.CERTAIN);
            }
        }
        return shape.origin == Origin.CODE || !facts.of(subject).containsKey(BROKEN);
    }

    /** Initialises a class. */
    private boolean start(Shape shape, Way way) {
        if (!shape.isBrought() || !load(shape, way)) {
            return false;
        } else if (facts.raise(STATE + shape.name, STARTED, way.doubts())) {
            Member initializer = shape.members.get("<clinit>()V");
            if (initializer != null) {
                reach(initializer, way);
            }
            Shape parent = shape.parents.isEmpty() ? null : classes.find(shape.parents.get(0));
            if (parent != null) {
                start(parent, way);
            }
        }
        return true;
    }

    private boolean create(Shape shape, Way way) {
        boolean started = start(shape, way);
        if (started && facts.raise(STATE + shape.name, CREATED, way.doubts())) {
            connect(shape, way);
        }
        return started;
    }

    /** Gives a created class the calls that are made on its supertypes, here and in the runtime. */
    private void connect(Shape shape, Way way) {
        List<Shape> own = new ArrayList<>();
        List<Shape> outside = new ArrayList<>();
        for (Shape type : classes.ancestry(shape).types()) {
            (type.isBrought() ? own : outside).add(type);
        }
        for (Shape type : own) {
            facts.raise(SUBTYPES + type.name, shape.name, way.doubts());
            for (Map.Entry<String, Integer> call : facts.of(CALLS + type.name).entrySet()) {
                dispatch(shape, type, call.getKey(), way.given(call.getValue()));
            }
            for (Member method : type.members.values()) {
                if (method.isVirtual()) {
                    callBack(shape, method.selector(), outside, way);
                }
            }
        }
        for (Shape type : outside) {
            if (type.isSpark()) {
                for (Member method : type.members.values()) {
                    if (method.is(Opcodes.ACC_ABSTRACT)) {
                        dispatch(shape, type, method.selector(), way);
                    }
                }
            }
        }
    }

    private void callBack(Shape shape, String selector, List<Shape> outside, Way way) {
        for (Shape type : outside) {
            Member declared = type.members.get(selector);
            if (declared != null && declared.isVirtual()) {
                Member method = classes.resolve(shape, selector);
                if (method != null) {
                    reach(method, way.then(oddsOfCallFrom(type.name)));
                }
                return;
            }
        }
    }

    /** A function object is made to be called. Most methods of a collection or a case class never are. */
    private static int oddsOfCallFrom(String type) {
        boolean common = type.startsWith("scala/") || type.startsWith("java/lang/") || type.startsWith("java/util/");
        boolean function = type.contains("unction") || type.endsWith("/Runnable") || type.endsWith("/Callable");
        return common && !function ? Odds.REMOTE : Odds.CONDITIONAL;
    }
}
