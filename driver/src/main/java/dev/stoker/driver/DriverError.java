package dev.stoker.driver;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** How a program can fail. */
enum DriverError implements ErrorCode {
    PIPELINE_FAILED(ExitStatus.FAILED),
    OUT_OF_MEMORY(ExitStatus.FAILED),
    NO_MAIN(ExitStatus.WRONG_INPUT);

    private final ExitStatus status;

    DriverError(ExitStatus status) {
        this.status = status;
    }

    @Override
    public ExitStatus status() {
        return status;
    }
}
