package dev.stoker.launch;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options of a driver's JVM. */
final class JvmOptions {
    private JvmOptions() {}

    /** Those that {@code conf} asks for, read as {@code spark-submit} reads them. */
    static List<String> chosen(Map<String, Text> conf) {
        Text memory = conf.get("spark.driver.memory");
        List<String> options = new ArrayList<>(List.of(memory == null ? "-Xmx1g" : heap(memory)));
        for (String key : List.of("spark.driver.defaultJavaOptions", "spark.driver.extraJavaOptions")) {
            Text text = conf.get(key);
            if (text != null) {
                options.addAll(words(text.value()));
                if (text.value().contains("-Xmx")) {
                    throw Diagnostic.of(LaunchError.INVALID_CONF, "Spark does not allow -Xmx in `" + key + "`")
                            .at(text.location())
                            .hint("set \"spark.driver.memory\" instead")
                            .exception();
                }
            }
        }
        return options;
    }

    /** Those that come before the user's, who can override them. */
    static List<String> defaults(List<String> sparkJars, List<String> chosen, Map<String, String> variables)
            throws IOException {
        List<String> options = new ArrayList<>(sparksOwn(sparkJars));
        String users = chosen + " " + variables.get("JAVA_TOOL_OPTIONS") + " " + variables.get("JDK_JAVA_OPTIONS") + " "
                + variables.get("_JAVA_OPTIONS");
        if (!Pattern.compile("-XX:\\+Use\\w+GC\\b").matcher(users).find()) {
            // A batch job wants throughput, and G1's threads and barriers buy short pauses with it.
            options.add("-XX:+UseParallelGC");
        }
        // Code that handles rows passes any threshold at once. Spark's planning code, which runs thousands of times and
        // not millions, no longer takes a core for the optimising compiler in the seconds that a small job lasts.
        options.add("-XX:Tier4InvocationThreshold=30000");
        options.add("-XX:Tier4MinInvocationThreshold=4000");
        options.add("-XX:Tier4CompileThreshold=100000");
        options.add("-XX:Tier4BackEdgeThreshold=200000");
        options.add("-XX:MetaspaceSize=256m");
        // Soft references would keep the classes of old runs for a quarter of an hour.
        options.add("-XX:SoftRefLRUPolicyMSPerMB=20");
        options.add("-Xlog:disable");
        options.add("-Dfile.encoding=UTF-8");
        options.add("-Dspark.hadoop.fs.file.impl=dev.stoker.driver.LocalFiles");
        // Every SparkContext makes and deletes these folders, 64 by default.
        options.add("-Dspark.diskStore.subDirectories=4");
        options.add("-DSPARK_SUBMIT=true");
        options.add("-Dderby.stream.error.file=.stoker/derby.log");
        return options;
    }

    /** What this Spark's own launcher gives the JVM, which differs from release to release. */
    private static List<String> sparksOwn(List<String> sparkJars) throws IOException {
        Path launcher = sparkJars.stream()
                .map(Path::of)
                .filter(jar -> jar.getFileName().toString().startsWith("spark-launcher_"))
                .findFirst()
                .orElseThrow();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {launcher.toUri().toURL()}, null)) {
            Object options = loader.loadClass("org.apache.spark.launcher.JavaModuleOptions")
                    .getMethod("defaultModuleOptions")
                    .invoke(null);
            return List.of(options.toString().split(" "));
        } catch (ReflectiveOperationException unknownSpark) {
            throw new IOException("cannot read Spark's JVM options from " + launcher, unknownSpark);
        }
    }

    /** Splits at spaces outside quotes, and drops the quotes: {@code -Dname="a b"} is one word. */
    private static List<String> words(String text) {
        return Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+')++")
                .matcher(text)
                .results()
                .map(word -> word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"))
                .toList();
    }

    private static String heap(Text memory) {
        Matcher size = Pattern.compile("(\\d{1,12})([kmgt]?)b?")
                .matcher(memory.value().strip().toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw Diagnostic.of(LaunchError.INVALID_CONF, "`" + memory.value() + "` is not an amount of memory")
                    .at(memory.location())
                    .hint("write a whole number and a unit, as in \"4g\" or \"1536m\"")
                    .exception();
        }
        return "-Xmx" + size.group(1) + (size.group(2).isEmpty() ? "m" : size.group(2));
    }
}
