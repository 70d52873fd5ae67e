package dev.stoker.launch;

import com.sun.security.auth.module.UnixSystem;
import dev.stoker.protocol.Connection;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Lease;
import dev.stoker.report.Reporter;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The user's drivers. A warm one takes one of a fixed number of slots, and a command that uses it holds that slot's
 * lease; so their number is bounded, and a busy one is never disturbed.
 */
public final class Drivers {
    private static final int SLOTS = 4;
    private static final int IDLE_SECONDS = 30 * 60;
    private static final int MOST_FOLDER_BYTES = 70;

    private final Cache cache;
    private final Reporter reporter;
    private final Path folder;
    private final Duration idle;
    private final List<Slot> slots = new ArrayList<>();

    public Drivers(Cache cache, Reporter reporter) throws IOException {
        this.cache = cache;
        this.reporter = reporter;
        Map<String, String> variables = cache.environment();
        this.folder = privateFolder(variables.get("STOKER_DRIVER_DIR"));
        this.idle = Duration.ofSeconds(number(variables, "STOKER_DRIVER_IDLE_SECONDS", IDLE_SECONDS));
        for (int index = 0; index < number(variables, "STOKER_MAX_DRIVERS", SLOTS); index++) {
            slots.add(new Slot(folder.resolve("slot-" + index), folder.resolve("slot-" + index + ".lease")));
        }
    }

    private record Slot(Path notes, Path lease) {
        @Nullable
        WarmDriver driver() throws IOException {
            return WarmDriver.read(notes);
        }
    }

    /** A warm driver, and whether a command is using it. */
    public record Listed(WarmDriver driver, boolean busy) {}

    /** A new JVM for one run. */
    public Session cold(Jvm jvm) throws IOException {
        DriverProcess.Started started = DriverProcess.start(folder, jvm, new ClassArchive(cache, jvm), Duration.ZERO);
        return new Session(jvm, started, Residents.among(jvm.environment().libraries()), Session.Kind.ONCE, null);
    }

    /** The warm driver for {@code jvm}, started if need be; or a new JVM if it is busy or there is no room for it. */
    public Session warm(Jvm jvm, String pipeline) throws IOException {
        String key = jvm.key();
        for (Slot slot : slots) {
            WarmDriver driver = slot.driver();
            if (driver != null && driver.key().equals(key)) {
                Session session = take(slot, jvm, pipeline);
                if (session == null) {
                    reporter.status("Starting", "a new JVM, since the warm driver is busy");
                }
                return session == null ? cold(jvm) : session;
            }
        }
        for (Slot slot : byExpendability(jvm, pipeline)) {
            Session session = take(slot, jvm, pipeline);
            if (session != null) {
                return session;
            }
        }
        return cold(jvm);
    }

    public List<Listed> list() throws IOException {
        List<Listed> listed = new ArrayList<>();
        for (Slot slot : slots) {
            WarmDriver driver = slot.driver();
            if (driver != null && driver.process().isAlive()) {
                listed.add(new Listed(driver, Lease.isHeld(slot.lease())));
            }
        }
        return listed;
    }

    /** Stops a driver. One that is busy is left alone, and false returned, unless {@code force} is set. */
    public boolean stop(WarmDriver target, boolean force) throws IOException {
        for (Slot slot : slots) {
            WarmDriver driver = slot.driver();
            if (driver != null && driver.pid() == target.pid()) {
                try (Lease lease = Lease.tryAcquire(slot.lease())) {
                    if (lease == null && !force) {
                        return false;
                    }
                    driver.process().stop();
                }
            }
        }
        return true;
    }

    /** Null if the slot is in use. */
    private @Nullable Session take(Slot slot, Jvm jvm, String pipeline) throws IOException {
        Lease lease = Lease.tryAcquire(slot.lease());
        if (lease == null) {
            return null;
        }
        try {
            WarmDriver driver = slot.driver();
            Connection connection = driver != null && driver.key().equals(jvm.key())
                    ? driver.process().connect()
                    : null;
            if (driver != null && connection != null) {
                driver.use(slot.notes(), pipeline);
                DriverProcess.Started found = new DriverProcess.Started(driver.process(), connection);
                return new Session(jvm, found, driver.residents(), Session.Kind.WARM, lease);
            }
            if (driver != null) {
                if (isOutdated(driver, jvm, pipeline) && driver.process().isAlive()) {
                    reporter.status("Replacing", "the warm driver: " + driver.difference(jvm));
                }
                driver.process().stop();
            }
            DriverProcess.Started started = DriverProcess.start(folder, jvm, new ClassArchive(cache, jvm), idle);
            List<String> residents = Residents.among(jvm.environment().libraries());
            new WarmDriver(jvm, started.process(), residents).use(slot.notes(), pipeline);
            return new Session(jvm, started, residents, Session.Kind.NEW, lease);
        } catch (IOException | RuntimeException failure) {
            lease.close();
            throw failure;
        }
    }

    /** First a driver that this one supersedes, then the empty slots, then the driver that has been idle longest. */
    private List<Slot> byExpendability(Jvm jvm, String pipeline) throws IOException {
        record Ranked(Slot slot, long rank) {}
        List<Ranked> ranked = new ArrayList<>();
        for (Slot slot : slots) {
            WarmDriver driver = slot.driver();
            boolean empty = driver == null || !driver.process().isAlive();
            boolean outdated = driver != null && isOutdated(driver, jvm, pipeline);
            ranked.add(new Ranked(
                    slot, outdated ? 0 : empty ? 1 : slot.notes().toFile().lastModified()));
        }
        return ranked.stream()
                .sorted(Comparator.comparingLong(Ranked::rank))
                .map(Ranked::slot)
                .toList();
    }

    private static boolean isOutdated(WarmDriver driver, Jvm jvm, String pipeline) {
        return driver.root().equals(jvm.root()) && driver.pipelines().contains(pipeline) && driver.isOutdatedBy(jvm);
    }

    /** Whoever can reach a driver's socket can run code as this user. It is not in the cache, whose path may be too long. */
    private static Path privateFolder(@Nullable String chosen) throws IOException {
        long uid = new UnixSystem().getUid();
        Path folder = chosen == null || chosen.isEmpty()
                ? Path.of(System.getProperty("java.io.tmpdir"), "stoker-drivers-" + uid)
                : Path.of(chosen).toAbsolutePath();
        if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        Map<String, Object> attributes =
                Files.readAttributes(folder, "unix:uid,mode,isDirectory", LinkOption.NOFOLLOW_LINKS);
        boolean isPrivate = attributes.get("uid") instanceof Integer owner
                && owner == (int) uid
                && attributes.get("mode") instanceof Integer mode
                && (mode & 0077) == 0
                && Boolean.TRUE.equals(attributes.get("isDirectory"));
        if (!isPrivate || folder.toString().length() > MOST_FOLDER_BYTES) {
            throw Diagnostic.of(LaunchError.DRIVER_FOLDER, folder + " cannot hold the drivers' sockets")
                    .note("it must be yours, with mode 700, and its path at most " + MOST_FOLDER_BYTES
                            + " characters long")
                    .hint("set STOKER_DRIVER_DIR to such a folder")
                    .exception();
        }
        return folder;
    }

    private static int number(Map<String, String> variables, String name, int otherwise) {
        String value = variables.getOrDefault(name, "");
        if (!value.isEmpty() && !value.matches("[1-9]\\d{0,6}")) {
            throw Diagnostic.of(LaunchError.INVALID_CONF, name + " is `" + value + "`, not a positive whole number")
                    .hint("unset it to get " + otherwise)
                    .exception();
        }
        return value.isEmpty() ? otherwise : Integer.parseInt(value);
    }
}
