package dev.stoker.driver;

import dev.stoker.driver.sql.SqlRunner;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.Secrets;
import dev.stoker.protocol.SqlJob;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.placeholder.LogicalTime;
import dev.stoker.protocol.placeholder.Placeholders;
import dev.stoker.protocol.sql.SqlScript;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;

/** The main class of a SQL pipeline's built jar. It takes {@code --param}, {@code --at} and {@code --timezone}. */
public final class SqlJar {
    private static final String HINT =
            "after the jar, give --param NAME=VALUE as often as needed, --at TIME and --timezone ZONE";

    private enum Mistake implements ErrorCode {
        USAGE,
        UNKNOWN_PARAMETER,
        MISSING_SECRET;

        @Override
        public ExitStatus status() {
            return ExitStatus.WRONG_INPUT;
        }
    }

    private final SqlJob job;
    private final Map<String, Text> params = new LinkedHashMap<>();
    private final Map<String, String> timeOptions = new HashMap<>();

    private SqlJar(SqlJob job) {
        this.job = job;
        job.program().params().forEach((name, value) -> params.put(name, inManifest(value)));
    }

    public static void main(String[] arguments) throws Exception {
        SqlJob job = SqlJob.read();
        Secrets secrets = new Secrets(job.secrets().stream()
                .map(name -> Objects.requireNonNullElse(System.getenv(name), ""))
                .toList());
        try {
            new SqlJar(job).run(arguments);
        } catch (StokerException failure) {
            StokerException masked = new StokerException(
                    failure.diagnostics().stream().map(secrets::mask).toList());
            System.err.println(masked.getMessage());
            // On a cluster, only an exception marks the application as failed and says why.
            if ("cluster".equals(System.getProperty("spark.submit.deployMode"))) {
                throw masked;
            }
            System.exit(failure.status().number());
        }
    }

    private void run(String[] arguments) throws Exception {
        read(arguments);
        Program.Sql typed = job.program();
        Placeholders placeholders =
                new Placeholders(LogicalTime.parse(timeOptions.get("--at"), timeOptions.get("--timezone")), params);
        Map<String, String> values = placeholders.params();
        for (String name : job.secrets()) {
            placeholders.defineSecret(name, Objects.requireNonNullElse(System.getenv(name), ""));
        }
        for (List<Data> declared : List.of(typed.inputs(), typed.outputs())) {
            declared.forEach(data -> data.options().forEach(this::requireSecrets));
        }
        List<Data> inputs = placeholders.fillData(typed.inputs());
        List<Data> outputs = placeholders.fillData(typed.outputs());
        inputs.forEach(input -> placeholders.define("inputs." + input.name(), input.address()));
        outputs.forEach(output -> placeholders.define("outputs." + output.name(), output.address()));
        SqlScript.parse(typed.file(), typed.text(), values);
        configure(placeholders);
        SparkSession spark = SparkSession.builder().getOrCreate();
        SqlRunner.run(new Program.Sql(typed.file(), typed.text(), inputs, outputs, values));
        spark.stop();
    }

    private void read(String[] arguments) {
        for (int index = 0; index < arguments.length; index++) {
            String[] parts = arguments[index].split("=", 2);
            if (!List.of("--param", "--at", "--timezone").contains(parts[0])) {
                throw usage("unknown argument `" + parts[0] + "`");
            } else if (parts.length == 1 && index + 1 == arguments.length) {
                throw usage("`" + parts[0] + "` needs a value");
            }
            String value = parts.length == 2 ? parts[1] : arguments[++index];
            if (parts[0].equals("--param")) {
                setParam(value);
            } else {
                timeOptions.put(parts[0], value);
            }
        }
    }

    /** The build has filled in every placeholder once, so a name that has no value yet is a mistyped one. */
    private void setParam(String pair) {
        String[] parts = pair.split("=", 2);
        if (parts.length < 2) {
            throw usage("`--param` takes a name, `=` and a value");
        } else if (!params.containsKey(parts[0])) {
            throw Diagnostic.of(Mistake.UNKNOWN_PARAMETER, "this pipeline has no parameter `" + parts[0] + "`")
                    .hint(params.isEmpty() ? "it has none at all" : "it has " + String.join(", ", params.keySet()))
                    .exception();
        }
        params.put(parts[0], new Text(parts[1], new Location("--param " + parts[0], 0)));
    }

    /** What {@code spark-submit} was told is in the system properties already, and wins unless it is the unexpanded value. */
    private void configure(Placeholders placeholders) {
        for (Map.Entry<String, String> entry : job.conf().entrySet()) {
            if (System.getProperty(entry.getKey(), entry.getValue()).equals(entry.getValue())) {
                requireSecrets(entry.getKey(), entry.getValue());
                System.setProperty(entry.getKey(), placeholders.fillWithSecrets(inManifest(entry.getValue())));
            }
        }
    }

    private void requireSecrets(String key, String rawValue) {
        for (String name : job.secrets()) {
            if (Objects.requireNonNullElse(System.getenv(name), "").isEmpty()
                    && rawValue.contains("{secrets." + name + "}")) {
                throw Diagnostic.of(Mistake.MISSING_SECRET, "`" + key + "` needs the secret " + name)
                        .hint("set that environment variable for the driver")
                        .exception();
            }
        }
    }

    private static Text inManifest(String value) {
        return new Text(value, new Location("stoker.toml", 0));
    }

    private static StokerException usage(String message) {
        return Diagnostic.of(Mistake.USAGE, message).hint(HINT).exception();
    }
}
