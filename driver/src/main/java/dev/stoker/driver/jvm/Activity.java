package dev.stoker.driver.jvm;

import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.Channel;
import java.nio.channels.FileLock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What one run does to the process, as the {@link Agent} reports it, and what of that outlives the run. */
public final class Activity {
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    /** Threads inside {@code System.exit}, which never returns, so that no {@code finally} block runs after it. */
    private static final Set<Thread> EXITED = ConcurrentHashMap.newKeySet();

    private static final int MOST_EXITED = 25;
    private static final long SETTLING_NANOS = 1_000_000_000;
    private static volatile @Nullable Activity current;

    enum Event {
        EXIT,
        HALT,
        SHUTDOWN_HOOK,
        PROCESS,
        THREAD,
        SOCKET,
        FILE_LOCK,
        DATABASE
    }

    /** Told that the program has asked to end the process. The asking thread then stays blocked. */
    public interface ExitListener {
        void exited(int status, boolean halted);
    }

    /** Whose code made a call, not counting the standard libraries that it went through. */
    private enum Origin {
        RUN,
        RESIDENT_LIBRARY,
        RUNTIME
    }

    private final ExitListener listener;
    private final Map<Thread, Origin> threads = Collections.synchronizedMap(new WeakHashMap<>());
    private final Map<Object, String> resources = Collections.synchronizedMap(new WeakHashMap<>());
    private final List<Thread> hooks = Collections.synchronizedList(new ArrayList<>());
    private volatile @Nullable String doubt;

    private Activity(ExitListener listener) {
        this.listener = listener;
    }

    public static Activity begin(ExitListener listener) {
        Activity activity = new Activity(listener);
        current = activity;
        return activity;
    }

    public static void end() {
        current = null;
    }

    /** Notes that the JVM can no longer be trusted with another run. */
    public static void doubt(String reason) {
        Activity activity = current;
        if (activity != null && activity.doubt == null) {
            activity.doubt = reason;
        }
    }

    public static boolean hasExited(Thread thread) {
        return EXITED.contains(thread);
    }

    /** Not counting Netty's janitor, which only idles for a second after each SparkContext has stopped. */
    public static boolean keepsProcessAlive(Thread thread) {
        return !thread.isDaemon() && !thread.getName().startsWith("globalEventExecutor");
    }

    /** The shutdown hooks that the run's own code has added. */
    public List<Thread> hooks() {
        return List.copyOf(hooks);
    }

    /** Why the next run must not have this JVM, once Spark is stopped; or null. */
    public @Nullable String leftovers() {
        if (doubt != null) {
            return doubt;
        } else if (EXITED.size() > MOST_EXITED) {
            return "it has outlived " + MOST_EXITED + " calls of System.exit";
        }
        // Cancelled tasks and pools that were just shut down take a moment to end.
        long deadline = System.nanoTime() + SETTLING_NANOS;
        Thread thread = liveThread();
        while (thread != null && System.nanoTime() < deadline) {
            LockSupport.parkNanos(5_000_000);
            thread = liveThread();
        }
        if (thread != null) {
            return "the run left thread `" + thread.getName() + "` behind";
        }
        synchronized (resources) {
            for (Map.Entry<Object, String> resource : resources.entrySet()) {
                if (isOpen(resource.getKey())) {
                    return "the run left " + resource.getValue() + " open";
                }
            }
        }
        return doubt;
    }

    static void observe(String event, @Nullable Object subject) {
        Activity activity = current;
        if (activity == null || subject == null) {
            return;
        }
        switch (Event.valueOf(event)) {
            case EXIT -> activity.exit((Integer) subject, false);
            case HALT -> activity.exit((Integer) subject, true);
            case SHUTDOWN_HOOK -> {
                if (origin() == Origin.RUN) {
                    activity.hooks.add((Thread) subject);
                }
            }
            case PROCESS -> JvmState.passEnvironment((ProcessBuilder) subject);
            case THREAD -> activity.started((Thread) subject);
            case SOCKET -> {
                if (origin() != Origin.RUNTIME) {
                    activity.resources.put(subject, "a socket");
                }
            }
            case FILE_LOCK -> activity.resources.put(subject, "a locked file");
            case DATABASE -> {
                if (SharedState.namesEmbeddedDatabase(subject.toString())) {
                    doubt("the run used an embedded database");
                }
            }
        }
    }

    private void started(Thread thread) {
        threads.put(thread, origin());
        if (thread.getName().startsWith("stream execution thread")) {
            doubt("the run started a streaming query");
        }
    }

    private void exit(int status, boolean halted) {
        if (halted || origin() != Origin.RUN) {
            doubt("the process was told to exit");
        }
        EXITED.add(Thread.currentThread());
        listener.exited(status, halted);
        while (true) {
            LockSupport.park();
            Thread.interrupted();
        }
    }

    private @Nullable Thread liveThread() {
        for (Map.Entry<Thread, StackTraceElement[]> live :
                Thread.getAllStackTraces().entrySet()) {
            Thread thread = live.getKey();
            if (!hasExited(thread) && (isBusyForTheRun(thread, live.getValue()) || belongsToTheRun(thread))) {
                return thread;
            }
        }
        return null;
    }

    private static boolean isBusyForTheRun(Thread thread, StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (Loaders.RUN.equals(frame.getClassLoaderName())
                    || frame.getClassName().equals("org.apache.spark.executor.Executor$TaskRunner")) {
                return true;
            }
        }
        return thread.getClass().getClassLoader() instanceof Loaders.RunLoader;
    }

    /** The JDK's and Scala's shared workers are started by whoever needs one first, and serve everyone. */
    private boolean belongsToTheRun(Thread thread) {
        Origin origin = threads.get(thread);
        if (origin == null || keepsProcessAlive(thread)) {
            return origin != null;
        }
        ThreadGroup group = thread.getThreadGroup();
        boolean shared = thread instanceof ForkJoinWorkerThread
                || group == null
                || !Thread.currentThread().getThreadGroup().parentOf(group)
                || thread.getName().startsWith("CompletableFutureDelayScheduler");
        return origin == Origin.RUN && !shared;
    }

    private static boolean isOpen(Object resource) {
        return (resource instanceof Socket socket && !socket.isClosed())
                || (resource instanceof ServerSocket server && !server.isClosed())
                || (resource instanceof Channel channel && channel.isOpen())
                || (resource instanceof FileLock lock && lock.isValid());
    }

    private static Origin origin() {
        return STACK.walk(frames -> frames.map(StackWalker.StackFrame::getDeclaringClass)
                .filter(type -> !isPlumbing(type))
                .findFirst()
                .map(Activity::originOf)
                .orElse(Origin.RUNTIME));
    }

    private static Origin originOf(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        if (loader instanceof Loaders.RunLoader) {
            return Origin.RUN;
        }
        return loader instanceof Loaders.ResidentLoader ? Origin.RESIDENT_LIBRARY : Origin.RUNTIME;
    }

    private static boolean isPlumbing(Class<?> type) {
        String name = type.getName();
        return type.getModule().isNamed()
                || type == Activity.class
                || name.startsWith("scala.")
                || name.startsWith("com.google.common.")
                || name.startsWith("jdk.internal.reflect.");
    }
}
