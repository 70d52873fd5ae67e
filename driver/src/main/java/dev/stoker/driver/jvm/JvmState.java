package dev.stoker.driver.jvm;

import java.io.File;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** The JVM's own settings as they were before a run, and the means to give a run its own. */
public final class JvmState {
    private static final String ENVIRONMENT = "java.lang.ProcessEnvironment";

    private final Properties properties = System.getProperties();
    private final TimeZone zone = TimeZone.getDefault();
    private final Locale locale = Locale.getDefault();
    private final Locale formatLocale = Locale.getDefault(Locale.Category.FORMAT);
    private final Locale displayLocale = Locale.getDefault(Locale.Category.DISPLAY);
    private final InputStream in = System.in;
    private final PrintStream out = System.out;
    private final PrintStream err = System.err;
    private final Map<String, String> environment = new HashMap<>(System.getenv());
    private final Thread.@Nullable UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();

    /** Gives the run a copy of the system properties with its configuration, and its caller's environment. */
    public void enter(Map<String, String> conf, Map<String, String> variables, ClassLoader loader)
            throws ReflectiveOperationException {
        Properties own = (Properties) properties.clone();
        own.putAll(conf);
        System.setProperties(own);
        setEnvironment(variables);
        adoptPooledThreads(loader);
    }

    public void restore() throws ReflectiveOperationException {
        System.setProperties(properties);
        setEnvironment(environment);
        TimeZone.setDefault(zone);
        Locale.setDefault(locale);
        Locale.setDefault(Locale.Category.FORMAT, formatLocale);
        Locale.setDefault(Locale.Category.DISPLAY, displayLocale);
        System.setIn(in);
        System.setOut(out);
        System.setErr(err);
        Thread.setDefaultUncaughtExceptionHandler(handler);
    }

    /** Adds to the environment of a JVM that a cluster has started. */
    public static void addVariables(Map<?, ?> more) {
        try {
            putVariables(more);
        } catch (ReflectiveOperationException unknownJava) {
            throw new LinkageError("this Java's environment cannot be set", unknownJava);
        }
    }

    /** Every shutdown hook of the process, whoever added it. */
    public static List<Thread> allHooks() throws ReflectiveOperationException {
        String owner = "java.lang.ApplicationShutdownHooks";
        synchronized (Class.forName(owner)) {
            Map<Thread, Thread> hooks = Internals.read(owner, "hooks", null);
            return new ArrayList<>(hooks.keySet());
        }
    }

    /** Does what the JVM does at its end for {@link File#deleteOnExit}. */
    @SuppressWarnings("ResultOfMethodCallIgnored")
    public static void deleteMarkedFiles() throws ReflectiveOperationException {
        String owner = "java.io.DeleteOnExitHook";
        synchronized (Class.forName(owner)) {
            Set<String> marked = Internals.read(owner, "files", null);
            List<String> files = new ArrayList<>(marked);
            marked.clear();
            Collections.reverse(files);
            files.forEach(file -> new File(file).delete());
        }
    }

    /** A child process gets the real environment of this one, unless its builder has looked at the run's. */
    @SuppressWarnings("ReturnValueIgnored")
    static void passEnvironment(ProcessBuilder builder) {
        builder.environment();
    }

    /** Threads in pools that outlive a run still hold its class loader and its Spark session. */
    private static void adoptPooledThreads(ClassLoader loader) throws ReflectiveOperationException {
        Field inherited = Internals.field(Thread.class, "inheritableThreadLocals");
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            ClassLoader ancestor = thread.getContextClassLoader();
            while (ancestor != null && !(ancestor instanceof Loaders.Half)) {
                ancestor = ancestor.getParent();
            }
            if (ancestor != null) {
                thread.setContextClassLoader(loader);
                inherited.set(thread, null);
            }
        }
    }

    private static void setEnvironment(Map<String, String> variables) throws ReflectiveOperationException {
        liveEnvironment().clear();
        putVariables(variables);
    }

    private static Map<Object, Object> liveEnvironment() throws ReflectiveOperationException {
        return Internals.read(ENVIRONMENT, "theEnvironment", null);
    }

    private static void putVariables(Map<?, ?> variables) throws ReflectiveOperationException {
        Map<Object, Object> live = liveEnvironment();
        Method name = Class.forName(ENVIRONMENT + "$Variable").getDeclaredMethod("valueOf", String.class);
        Method value = Class.forName(ENVIRONMENT + "$Value").getDeclaredMethod("valueOf", String.class);
        name.setAccessible(true);
        value.setAccessible(true);
        for (Map.Entry<?, ?> variable : variables.entrySet()) {
            live.put(name.invoke(null, variable.getKey()), value.invoke(null, variable.getValue()));
        }
    }
}
