package dev.stoker.driver.cluster;

import dev.stoker.protocol.Program;
import dev.stoker.protocol.Submission;
import dev.stoker.protocol.trial.GuardReport;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** On the submitting machine: plays back what a driver in the cluster posts, as if that driver were here. */
final class Follower {

    private static final Duration ROUND = Duration.ofMillis(250);
    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(5);

    /** Leaves time to kill the application before this JVM halts. */
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

    private final Submission submission;
    private final Mailbox mailbox;
    private final OutputStream log;
    private Mailbox.@Nullable Report report;
    private boolean driverStarted;
    private volatile @Nullable Instant stopDeadline;

    Follower(Submission submission, Mailbox mailbox, OutputStream log) {
        this.submission = submission;
        this.mailbox = mailbox;
        this.log = log;
    }

    /** Makes {@link #follow} stop the driver, and wait briefly for its report: the run may have succeeded already. */
    void requestStop() {
        if (stopDeadline == null) {
            stopDeadline = Instant.now().plus(STOP_TIMEOUT);
        }
    }

    boolean isStopRequested() {
        return stopDeadline != null;
    }

    /** The driver's last report, or null if it has ended, or been stopped, without one. */
    Mailbox.@Nullable Report follow(BooleanSupplier hasEnded) throws IOException {
        Map<String, String> conf = submission.conf();
        boolean retried = Boolean.parseBoolean(conf.get("spark.driver.supervise"))
                || !conf.getOrDefault("spark.yarn.maxAppAttempts", "1").equals("1");
        Instant lastContact = Instant.now();
        while (true) {
            boolean ended = hasEnded.getAsBoolean();
            try {
                mailbox.collect(this);
                lastContact = Instant.now();
                Instant deadline = stopDeadline;
                if (deadline != null) {
                    mailbox.withdrawWork();
                    ended |= report != null || !driverStarted || Instant.now().isAfter(deadline);
                }
                if (ended || (report != null && (report.exitCode() == 0 || !retried))) {
                    return report;
                }
            } catch (IOException outage) {
                if (outage instanceof FileNotFoundException
                        || isStopRequested()
                        || lastContact.plus(LONGEST_OUTAGE).isBefore(Instant.now())) {
                    throw outage;
                }
                LoggerFactory.getLogger("stoker").warn("Cannot hear from the driver: {}", outage.toString());
            }
            LockSupport.parkNanos(ROUND.toNanos());
        }
    }

    void read(Mailbox.Letter letter) throws IOException {
        for (Map.Entry<String, byte[]> file : letter.files().entrySet()) {
            switch (file.getKey()) {
                case Courier.OUTPUT -> System.out.write(file.getValue());
                case Courier.ERROR -> System.err.write(file.getValue());
                case Courier.LOG -> log.write(file.getValue());
                default -> append(placeOf(file.getKey()), file.getValue());
            }
        }
        driverStarted = true;
        report = letter.report();
    }

    /** The driver chooses names, but no place outside the run's folder. */
    private @Nullable String placeOf(String name) {
        if (name.equals(Courier.GUARD)) {
            return submission.inDriver().get(GuardReport.FILE);
        } else if (name.equals(Courier.ANSWER)) {
            return submission.program() instanceof Program.Answering program ? program.answer() : null;
        }
        return submission.events() != null && name.matches(Courier.EVENTS + "(/\\w[\\w.-]*){1,2}")
                ? submission.events() + name.substring(Courier.EVENTS.length())
                : null;
    }

    private static void append(@Nullable String place, byte[] bytes) throws IOException {
        if (place != null) {
            Files.createDirectories(Path.of(place).resolveSibling(""));
            Files.write(Path.of(place), bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
    }
}
