package dev.stoker.driver;

import dev.stoker.driver.cluster.Mailbox;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a program's process would have ended. */
sealed interface Ending {
    int exitCode();

    /** Why a JVM in which this happened cannot be trusted with another run, or null. */
    default @Nullable String retirement() {
        return null;
    }

    record Returned() implements Ending {
        @Override
        public int exitCode() {
            return 0;
        }
    }

    record Threw(Throwable exception) implements Ending {
        @Override
        public int exitCode() {
            return 1;
        }

        /** Either error can leave one of Spark's classes half initialised. */
        @Override
        public @Nullable String retirement() {
            for (Throwable cause : Failure.chain(exception)) {
                if (cause instanceof VirtualMachineError || cause instanceof ExceptionInInitializerError) {
                    return "the run ended in " + cause.getClass().getSimpleName();
                }
            }
            return null;
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Exited(int exitCode, boolean halted, StackTraceElement[] stack) implements Ending {
        @Override
        public @Nullable String retirement() {
            return halted ? "the run called Runtime.halt" : null;
        }
    }

    /** A Python script has failed. {@code file} is empty if none of the user's lines is known to have led there. */
    record Reported(int exitCode, String message, String file, int line, String trace) implements Ending {
        @Override
        public @Nullable String retirement() {
            for (String error : List.of("OutOfMemoryError", "StackOverflowError", "ExceptionInInitializerError")) {
                if (trace.contains("java.lang." + error)) {
                    return "the run ended in " + error;
                }
            }
            return null;
        }
    }

    /** A driver on a cluster has reported. */
    record Elsewhere(Mailbox.Report report) implements Ending {
        @Override
        public int exitCode() {
            return report.exitCode();
        }
    }

    record Aborted() implements Ending {
        @Override
        public int exitCode() {
            return 130;
        }

        @Override
        public String retirement() {
            return "the run was stopped";
        }
    }
}
