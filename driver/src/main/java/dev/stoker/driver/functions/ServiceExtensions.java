package dev.stoker.driver.functions;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.sql.SparkSessionExtensionsProvider;

/**
 * PySpark 3 does not look for extensions among services, and programs overwrite the setting that lists them. Spark makes
 * a listener after the program's settings and before any session, which is the moment to add Stoker's to that setting.
 */
public final class ServiceExtensions extends SparkListener {
    private static final String KEY = "spark.sql.extensions";

    public ServiceExtensions(SparkConf conf) {
        Set<String> names = new LinkedHashSet<>(List.of(conf.get(KEY, "").split(",")));
        ServiceLoader.load(SparkSessionExtensionsProvider.class).stream()
                .map(ServiceLoader.Provider::type)
                .filter(type -> FunctionSet.class.isAssignableFrom(type)
                        || type.getName().startsWith("dev.stoker."))
                .forEach(type -> names.add(type.getName()));
        names.removeIf(String::isBlank);
        if (!names.isEmpty()) {
            conf.set(KEY, String.join(",", names));
        }
    }
}
