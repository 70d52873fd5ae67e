package dev.stoker.schedule;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** Why jobs cannot be scheduled. */
enum ScheduleError implements ErrorCode {
    INVALID_SCHEDULE,
    LEDGER_VERSION,
    LEDGER_DAMAGED;

    @Override
    public ExitStatus status() {
        return ExitStatus.WRONG_INPUT;
    }
}
