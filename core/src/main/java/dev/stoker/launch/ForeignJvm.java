package dev.stoker.launch;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** A JVM that another tool starts, and in which Spark is to come up as it does in a driver. */
public final class ForeignJvm {
    private ForeignJvm() {}

    /** Writes its options, but for the class path, as a file that {@code java @file} reads. */
    public static void writeOptions(Path file, Jvm jvm, Map<String, String> conf, Path log) throws IOException {
        Properties logging = new Properties();
        logging.putAll(Map.of(
                "rootLogger.level", "info",
                "rootLogger.appenderRef.file.ref", "file",
                "appender.file.type", "File",
                "appender.file.name", "file",
                "appender.file.fileName", log.toString(),
                "appender.file.layout.type", "PatternLayout",
                "appender.file.layout.pattern", "%d{yy/MM/dd HH:mm:ss} %p %c{1}: %m%n%ex"));
        Path configuration = file.resolveSibling("log4j2.properties");
        try (OutputStream content = Files.newOutputStream(configuration)) {
            logging.store(content, null);
        }
        List<String> options = JvmOptions.defaults(jvm.environment().sparkJars(), jvm.options(), jvm.variables());
        options.add("-Dlog4j.configurationFile=" + configuration.toUri());
        options.addAll(jvm.options());
        conf.forEach((key, value) -> options.add("-D" + key + "=" + value));
        JavaCommand.of(jvm.jdk().java(), file, options);
    }
}
