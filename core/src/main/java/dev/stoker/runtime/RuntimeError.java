package dev.stoker.runtime;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** What can be wrong with the choice of a runtime, or with adding one. */
public enum RuntimeError implements ErrorCode {
    UNKNOWN_RUNTIME(ExitStatus.WRONG_INPUT),
    UNSUPPORTED_SPARK(ExitStatus.WRONG_INPUT),
    NOT_A_SPARK_HOME(ExitStatus.WRONG_INPUT),
    INVALID_RUNTIME_NAME(ExitStatus.WRONG_INPUT),
    INVALID_PIN(ExitStatus.WRONG_INPUT),
    DAMAGED_RUNTIME(ExitStatus.OUTSIDE),
    NO_JDK(ExitStatus.OUTSIDE);

    private final ExitStatus status;

    RuntimeError(ExitStatus status) {
        this.status = status;
    }

    @Override
    public ExitStatus status() {
        return status;
    }
}
