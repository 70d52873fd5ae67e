package dev.stoker.driver;

import dev.stoker.driver.cluster.Staging;
import dev.stoker.driver.cluster.Supervisor;
import dev.stoker.driver.compare.Comparison;
import dev.stoker.driver.compare.InitialOutputs;
import dev.stoker.driver.jvm.Activity;
import dev.stoker.driver.sql.Plans;
import dev.stoker.driver.sql.SqlRunner;
import dev.stoker.driver.sql.storage.Recovery;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Program;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Calls a program on the current thread. */
final class Programs {
    private Programs() {}

    /** Unless {@code earlier} is null, it then waits for the threads that would keep its process alive, but for those. */
    static Ending toEnd(Program program, @Nullable PythonProcess python, @Nullable Set<Thread> earlier) {
        try {
            if (python != null) {
                // As under spark-submit, the script's end is the program's.
                return python.run();
            }
            run(program, Thread.currentThread().getContextClassLoader());
            for (Thread other = foreground(earlier); other != null; other = foreground(earlier)) {
                Thread.interrupted();
                other.join();
            }
            return new Ending.Returned();
        } catch (Throwable exception) {
            return new Ending.Threw(exception);
        }
    }

    private static @Nullable Thread foreground(@Nullable Set<Thread> earlier) {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (earlier != null
                    && Activity.keepsProcessAlive(thread)
                    && !earlier.contains(thread)
                    && !thread.equals(Thread.currentThread())) {
                return thread;
            }
        }
        return null;
    }

    static void run(Program program, ClassLoader loader) throws Throwable {
        if (program instanceof Program.Sql sql) {
            SqlRunner.run(sql);
        } else if (program instanceof Program.Planned planned) {
            Plans.write(planned);
        } else if (program instanceof Program.Compare compare) {
            Comparison.run(compare);
        } else if (program instanceof Program.Probe probe) {
            Supervisor.probe(probe);
        } else if (program instanceof Program.Scratch scratch) {
            Staging.perform(scratch);
        } else if (program instanceof Program.CopyOutputs copy) {
            InitialOutputs.copy(copy, Staging.hadoop(Map.of()));
        } else if (program instanceof Program.Main main) {
            Recovery.before(main.paths());
            try {
                mainMethod(main, loader).invoke(null, (Object) main.arguments().toArray(new String[0]));
            } catch (InvocationTargetException wrapped) {
                throw wrapped.getTargetException();
            }
        }
    }

    private static Method mainMethod(Program.Main main, ClassLoader loader) {
        String problem = "has no `public static void main(String[] args)`";
        String hint = "add that method, or name the class that has it";
        try {
            Method method = Class.forName(main.className(), false, loader).getMethod("main", String[].class);
            if (Modifier.isStatic(method.getModifiers())) {
                method.setAccessible(true);
                return method;
            }
        } catch (ClassNotFoundException absent) {
            problem = "is in neither the pipeline's sources nor its libraries";
            hint = "`main` is a class's name with its package, as in com.example.Main";
        } catch (NoSuchMethodException absent) {
            // Reported below, as one that is not static is.
        }
        throw Diagnostic.of(DriverError.NO_MAIN, "class `" + main.className() + "` " + problem)
                .at(main.declaration())
                .hint(hint)
                .exception();
    }
}
