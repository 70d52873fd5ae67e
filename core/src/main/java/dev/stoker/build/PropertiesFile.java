package dev.stoker.build;

import dev.stoker.plan.Plan;
import dev.stoker.protocol.Program;
import dev.stoker.protocol.Text;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** The file beside a built jar or wheel, for {@code spark-submit --properties-file}. */
public final class PropertiesFile {
    private PropertiesFile() {}

    /** {@code open} has the settings whose value is known only at run time, as they were typed. */
    public static void write(Bundle bundle, Plan plan, Map<String, String> conf, Map<String, String> open)
            throws IOException {
        boolean isSql = plan.program() instanceof Program.Sql;
        List<String> lines = new ArrayList<>();
        lines.add("# Pipeline " + plan.name() + ", checked against Spark "
                + bundle.runtime().spark() + " with Scala " + bundle.runtime().scalaBinary());
        for (Text argument : plan.pipeline().args()) {
            lines.add("# " + line("argument", argument.value()));
        }
        for (Map.Entry<String, String> entry : open.entrySet()) {
            lines.add(
                    (isSql ? "# The jar fills in: " : "# Give with --conf: ") + line(entry.getKey(), entry.getValue()));
        }
        for (Map.Entry<String, String> entry : conf.entrySet()) {
            lines.add(line(entry.getKey(), entry.getValue()));
        }
        Artifact.writeText(bundle.properties(), String.join("\n", lines) + "\n");
    }

    /** {@link Properties} does the escaping. It also writes the date, on a line of its own. */
    private static String line(String key, String value) throws IOException {
        Properties one = new Properties();
        one.setProperty(key, value);
        StringWriter text = new StringWriter();
        one.store(text, null);
        return text.toString().lines().reduce("", (first, last) -> last);
    }
}
