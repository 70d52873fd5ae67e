package dev.stoker.cli;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** What can go wrong with any command. */
enum CliError implements ErrorCode {
    USAGE(ExitStatus.WRONG_INPUT),
    DISK(ExitStatus.OUTSIDE),
    BUG(ExitStatus.BUG);

    private final ExitStatus status;

    CliError(ExitStatus status) {
        this.status = status;
    }

    @Override
    public ExitStatus status() {
        return status;
    }
}
