package dev.stoker.driver;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.AbstractConfiguration;
import org.apache.logging.log4j.core.config.ConfigurationSource;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.config.Property;
import org.apache.logging.log4j.core.layout.PatternLayout;

/** Log4j's configuration for one run: all that Spark logs by default, to the run's log. */
final class RunLog extends AbstractConfiguration {
    /** As in Spark's own defaults, the libraries that are too talkative at INFO. */
    private static final String[] QUIET = {"org.sparkproject.jetty", "org.apache.parquet", "parquet"};

    private final OutputStream log;

    private RunLog(OutputStream log) {
        super(null, ConfigurationSource.NULL_SOURCE);
        this.log = log;
        isShutdownHookEnabled = false;
    }

    /** Replaces whatever an earlier run has configured. A file named in the driver's JVM options is left in charge. */
    static void sendTo(OutputStream log) {
        if (System.getProperty("log4j.configurationFile", System.getProperty("log4j2.configurationFile")) == null) {
            Configurator.reconfigure(new RunLog(log));
        }
    }

    @Override
    protected void doConfigure() {
        PatternLayout layout = PatternLayout.newBuilder()
                .withPattern("%d{yy/MM/dd HH:mm:ss} %p %c{1}: %m%n%ex")
                .withCharset(StandardCharsets.UTF_8)
                .withConfiguration(this)
                .build();
        Appender appender = new AbstractAppender("run", null, layout, true, Property.EMPTY_ARRAY) {
            @Override
            public void append(LogEvent event) {
                try {
                    log.write(layout.toByteArray(event));
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }
        };
        addAppender(appender);
        getRootLogger().addAppender(appender, null, null);
        getRootLogger().setLevel(Level.INFO);
        for (String name : QUIET) {
            LoggerConfig logger = new LoggerConfig(name, Level.WARN, true);
            addLogger(name, logger);
        }
    }
}
