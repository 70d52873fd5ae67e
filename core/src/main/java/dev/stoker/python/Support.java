package dev.stoker.python;

import dev.stoker.maven.Jar;
import dev.stoker.runtime.SparkRuntime;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The versions of one package that a Spark can use. They are in no package's metadata, since PySpark only tries for
 * these packages when it needs them.
 *
 * @param below the first version that it cannot use, or empty
 * @param bestBelow the first that is taken only if something asks for it, or empty
 */
record Support(String name, String oldest, String below, String bestBelow) {
    /** uv needs this one to build a package. */
    private static final int OLDEST_PYTHON = 8;

    private static final Pattern RELEASE = Pattern.compile("\\d{1,9}(\\.\\d{1,9})*");

    /** The oldest are those at which PySpark raises an error. */
    static List<Support> of(SparkRuntime runtime) {
        return switch (line(runtime)) {
            case "3.4" -> spark3("2", "1.0.0");
            case "3.5" -> spark3("", "4.0.0");
            case "4.0" -> spark4("2.0.0", "3", "", "11.0.0", "1.21");
            case "4.1" -> spark4("2.2.0", "3", "", "15.0.0", "1.22");
            case "4.2" -> spark4("2.2.0", "", "3", "18.0.0", "1.22");
            default -> spark4("2.2.0", "", "3", "18.0.0", "1.23.2");
        };
    }

    /** Spark 3 uses names that NumPy 2 has dropped. PyArrow 26 needs NumPy 2, though its metadata does not say so. */
    private static List<Support> spark3(String pandasBest, String arrow) {
        return List.of(
                new Support("pandas", "1.0.5", "3", pandasBest),
                new Support("pyarrow", arrow, "26", ""),
                new Support("numpy", "1.15", "2", ""));
    }

    private static List<Support> spark4(
            String pandas, String pandasBelow, String pandasBest, String arrow, String numpy) {
        return List.of(
                new Support("pandas", pandas, pandasBelow, pandasBest),
                new Support("pyarrow", arrow, "", ""),
                new Support("numpy", numpy, "", ""));
    }

    /** Its minor release: {@code 3.5}. */
    static String line(SparkRuntime runtime) {
        int[] numbers = numbers(runtime.spark());
        return numbers[0] + "." + numbers[1];
    }

    static String oldestPython(SparkRuntime runtime) {
        return "3." + Math.max(OLDEST_PYTHON, minor(runtime.oldestPython()));
    }

    /** Both halves of Py4J are released together. */
    static String py4j(SparkRuntime runtime) {
        for (Jar jar : runtime.jars()) {
            if (jar.coordinates().artifact().equals("py4j")) {
                return "py4j==" + jar.coordinates().version();
            }
        }
        return "py4j";
    }

    boolean allows(String version) {
        return compare(version, oldest) >= 0 && (below.isEmpty() || compare(version, below) < 0);
    }

    String required() {
        return name + ">=" + oldest + (below.isEmpty() ? "" : ",<" + below);
    }

    String preferred() {
        return required() + (bestBelow.isEmpty() ? "" : ",<" + bestBelow);
    }

    static int minor(String python) {
        return numbers(python)[1];
    }

    /** By their release numbers alone. */
    static int compare(String one, String other) {
        return Arrays.compare(numbers(one), numbers(other));
    }

    static int[] numbers(String version) {
        int[] numbers = new int[6];
        String release = RELEASE.matcher(version)
                .results()
                .findFirst()
                .map(found -> found.group())
                .orElse("0");
        String[] parts = release.split("\\.", -1);
        for (int index = 0; index < Math.min(parts.length, numbers.length); index++) {
            numbers[index] = Integer.parseInt(parts[index]);
        }
        return numbers;
    }
}
