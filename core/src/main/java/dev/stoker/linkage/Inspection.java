package dev.stoker.linkage;

import dev.stoker.linkage.Classes.Layer;
import dev.stoker.linkage.Shape.Member;
import dev.stoker.linkage.Shape.Origin;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import dev.stoker.resolve.Library;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** One check of a pipeline, on the class path that it would run with. */
final class Inspection implements Closeable {
    private static final String MAIN = "main([Ljava/lang/String;)V";
    /** Spark creates every provider of these, whether or not the pipeline asks for it, and fails if it cannot. */
    private static final Set<String> ALWAYS_LOADED =
            Set.of(Walk.DATA_SOURCES, "org.apache.spark.sql.SparkSessionExtensionsProvider");

    private static final List<String> PLUG_INS = List.of("org.apache.spark.", "org.apache.hadoop.", "java.sql.Driver");

    private final Repaired repaired;
    private final Shipment shipment;
    private final Entry entry;
    private final Jars first;
    private final Jars code;
    private final Jars libraries;
    private final Classes classes;
    private final Map<Path, Flaw> flaws = new LinkedHashMap<>();
    /** The checksum of each of the user's classes. */
    private final Map<String, Long> checksums = new LinkedHashMap<>();

    Inspection(Repaired repaired, Shipment shipment, List<Path> userJars, Entry entry) throws IOException {
        this.repaired = repaired;
        this.shipment = shipment;
        this.entry = entry;
        Map<String, Flaw> byLibrary = new HashMap<>();
        for (Flaw flaw : repaired.flaws()) {
            byLibrary.put(flaw.library(), flaw);
        }
        List<Path> files = new ArrayList<>();
        for (Library library : repaired.environment().libraries()) {
            files.add(library.file());
            Flaw flaw = byLibrary.get(library.coordinates());
            if (flaw != null) {
                flaws.put(library.file(), flaw);
            }
        }
        List<String> ahead = new ArrayList<>(entry.installed());
        ahead.addAll(repaired.firstOnClassPath());
        first = Jars.of(Linker.paths(ahead), shipment.java);
        code = Jars.of(userJars, shipment.java);
        libraries = files.isEmpty()
                ? Jars.of(files, shipment.java)
                : Jars.indexed(files, repaired.beside("index"), shipment.java);
        classes = new Classes(
                shipment.jdk,
                List.of(
                        new Layer(Origin.FIRST, first),
                        new Layer(Origin.RUNTIME, shipment.jars),
                        new Layer(Origin.CODE, code),
                        new Layer(Origin.LIBRARY, libraries)),
                true);
        for (Path jar : userJars) {
            for (ZipEntry file : Collections.list(code.open(jar).entries())) {
                String name = Names.classOf(file.getName());
                if (name != null) {
                    checksums.putIfAbsent(name, file.getCrc());
                }
            }
        }
    }

    /** {@code memory} keeps what the last check that passed went through; only what is new since then is walked. */
    List<Refusal> run(Path memory) throws IOException {
        Text main = entry.main();
        if (main != null && mainOf(main) == null) {
            return List.of(noMain(main));
        } else if (libraries.files().isEmpty() && !entersRuntimePackage()) {
            // The compiler has seen the very classes that the run will.
            return List.of();
        }
        List<String> stamp =
                new ArrayList<>(List.of(repaired.key() + new TreeSet<>(entry.accepted()) + entry.installed()));
        for (Map.Entry<String, Long> checksum : checksums.entrySet()) {
            stamp.add(checksum.getKey() + ' ' + checksum.getValue());
        }
        Facts facts = Facts.read(memory);
        Set<String> before = new HashSet<>(facts.stamp());
        // Old facts can only add findings, so a finding is confirmed by a walk without them.
        if (!before.contains(stamp.get(0)) || !walk(facts, before).isEmpty()) {
            facts = Facts.none();
            List<Finding> findings = walk(facts, new HashSet<>(stamp));
            if (!findings.isEmpty()) {
                return new Explainer(repaired, shipment, entry).explain(findings);
            }
        }
        facts.write(memory, stamp);
        return List.of();
    }

    /** For code that did not compile, perhaps because of a library. Every flaw counts, since its uses are not known. */
    List<Refusal> runWithoutCode() {
        Rules rules = rules();
        for (Path jar : flaws.keySet()) {
            rules.checkJar(jar, new Way(Odds.CERTAIN, ""));
        }
        Walk walk = new Walk(classes, List.of(libraries), rules, Facts.none());
        enterPlugIns(walk);
        walk.finish();
        return new Explainer(repaired, shipment, entry).explain(rules.findings());
    }

    private Rules rules() {
        return new Rules(classes, shipment, flaws, new HashSet<>(entry.accepted()));
    }

    private List<Finding> walk(Facts facts, Set<String> unchanged) {
        Rules rules = rules();
        Walk walk = new Walk(classes, List.of(code, libraries), rules, facts);
        enterPlugIns(walk);
        Text main = entry.main();
        for (Map.Entry<String, Long> checksum : checksums.entrySet()) {
            String name = checksum.getKey();
            if (!unchanged.contains(name + ' ' + checksum.getValue())) {
                walk.revisit(name);
            }
            if (main == null) {
                walk.enterClass(name, new Way(Odds.CERTAIN, Names.shown(name)));
            }
        }
        Member method = main == null ? null : mainOf(main);
        if (method != null) {
            walk.enterMain(method);
        }
        walk.finish();
        return rules.findings();
    }

    private void enterPlugIns(Walk walk) {
        Set<String> services = new TreeSet<>(code.services());
        services.addAll(libraries.services());
        for (String service : services) {
            for (String prefix : PLUG_INS) {
                if (service.startsWith(prefix)) {
                    int doubts = ALWAYS_LOADED.contains(service) ? Odds.CERTAIN : Odds.CONDITIONAL;
                    walk.enterService(service, new Way(doubts, "the service file " + service));
                }
            }
        }
        for (String text : entry.texts()) {
            walk.enterText(text, new Way(Odds.CERTAIN, "the pipeline's settings or script"));
        }
    }

    private boolean entersRuntimePackage() {
        for (String name : checksums.keySet()) {
            if (!shipment.jars.holding(Names.folderOf(name)).isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Member mainOf(Text main) {
        Shape shape = classes.find(main.value().replace('.', '/'));
        Member method = shape == null ? null : classes.resolve(shape, MAIN);
        return method != null && method.is(Opcodes.ACC_STATIC) && method.is(Opcodes.ACC_PUBLIC) ? method : null;
    }

    private Refusal noMain(Text main) {
        boolean exists = classes.find(main.value().replace('.', '/')) != null;
        String problem = exists
                ? "has no `public static void main(String[] args)`"
                : "is in neither the pipeline's sources nor its libraries";
        Diagnostic error = Diagnostic.of(LinkError.NO_MAIN, "class `" + main.value() + "` " + problem)
                .at(main.location())
                .hint(
                        exists
                                ? "add that method, or name the class that has it"
                                : "`main` is a class's name with its package, as in com.example.Main");
        return new Refusal(error, List.of(), "");
    }

    @Override
    public void close() throws IOException {
        try (first;
                code) {
            libraries.close();
        }
    }
}
