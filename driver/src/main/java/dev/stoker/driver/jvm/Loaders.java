package dev.stoker.driver.jvm;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The class loaders below Spark's. {@code spark-submit} has one for the program and all its libraries; here it is two
 * halves that see each other. One is new for each run, so that static fields start afresh. The other stays, for
 * libraries that register themselves with Spark or the JVM and so cannot be loaded twice.
 */
public final class Loaders {
    /** The name on the stack frames of a run's own classes. */
    public static final String RUN = "run";

    private static @Nullable ResidentLoader resident;

    private Loaders() {}

    /** The loader for the next run. The resident libraries are those of the first call. */
    public static RunLoader next(List<String> jars, List<String> residentJars) throws IOException {
        if (resident == null) {
            resident = new ResidentLoader(urls(residentJars));
        }
        RunLoader run = new RunLoader(urls(jars));
        run.pairWith(resident);
        return run;
    }

    private static URL[] urls(List<String> jars) throws IOException {
        URL[] urls = new URL[jars.size()];
        for (int index = 0; index < urls.length; index++) {
            urls[index] = Path.of(jars.get(index)).toUri().toURL();
        }
        return urls;
    }

    /** Asks Spark's jars, then its own, then those of the other half. */
    abstract static class Half extends URLClassLoader {
        static {
            registerAsParallelCapable();
        }

        private volatile Half other = this;

        Half(String name, URL[] jars) {
            super(name, jars, ClassLoader.getSystemClassLoader());
        }

        void pairWith(Half half) {
            other = half;
            half.other = this;
        }

        abstract void defined(String className);

        abstract void borrowed(String className);

        /** Whether a class outlives the run: the JDK's, Spark's or a resident library's. */
        public boolean isShared(String internalName) {
            String file = internalName + ".class";
            return getParent().getResource(file) != null || own(file) == null;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            String file = name.replace('.', '/') + ".class";
            // Asking the other half only for what it has keeps the two from waiting for each other.
            if (own(file) == null && other.own(file) != null) {
                borrowed(name);
                return other.loadClass(name);
            }
            Class<?> type = super.findClass(name);
            defined(name);
            return type;
        }

        @Override
        public @Nullable URL findResource(String name) {
            URL own = own(name);
            return own != null ? own : other.own(name);
        }

        @Override
        public Enumeration<URL> findResources(String name) throws IOException {
            List<URL> all = new ArrayList<>(allOwn(name));
            all.addAll(other.allOwn(name));
            return Collections.enumeration(all);
        }

        private @Nullable URL own(String name) {
            return super.findResource(name);
        }

        private List<URL> allOwn(String name) throws IOException {
            return Collections.list(super.findResources(name));
        }
    }

    /** The user's classes and their plain libraries. */
    public static final class RunLoader extends Half {
        static {
            registerAsParallelCapable();
        }

        private final Set<String> topLevelClasses = ConcurrentHashMap.newKeySet();

        private RunLoader(URL[] jars) {
            super(RUN, jars);
        }

        /** Whether generated source refers to a class of this run. */
        boolean isNamedIn(String source) {
            return topLevelClasses.stream().anyMatch(source::contains);
        }

        @Override
        void defined(String className) {
            int nested = className.indexOf('$', 1);
            topLevelClasses.add(nested < 0 ? className : className.substring(0, nested));
        }

        @Override
        void borrowed(String className) {}
    }

    static final class ResidentLoader extends Half {
        static {
            registerAsParallelCapable();
        }

        private ResidentLoader(URL[] jars) {
            super("libraries", jars);
        }

        @Override
        void defined(String className) {}

        /** The JVM remembers the answer, so the next run would get this run's class. */
        @Override
        void borrowed(String className) {
            Activity.doubt("a library that stays loaded has linked to " + className);
        }
    }
}
