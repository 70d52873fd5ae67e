package dev.stoker.history;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** Why the history cannot answer. */
enum HistoryError implements ErrorCode {
    UNKNOWN_RUN(ExitStatus.WRONG_INPUT),
    HISTORY_VERSION(ExitStatus.WRONG_INPUT),
    HISTORY(ExitStatus.OUTSIDE);

    private final ExitStatus status;

    HistoryError(ExitStatus status) {
        this.status = status;
    }

    @Override
    public ExitStatus status() {
        return status;
    }
}
