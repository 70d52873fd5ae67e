package dev.stoker.ops;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** Why a trial, a debug job or a plan is not to be had, or a budget is broken. */
enum TrialError implements ErrorCode {
    TRIAL_STOPPED(ExitStatus.OUTSIDE),
    NO_OTHER_RUNTIME(ExitStatus.WRONG_INPUT),
    CODE_CHANGED(ExitStatus.WRONG_INPUT),
    TOO_MANY_SHUFFLES(ExitStatus.FAILED),
    NOT_SQL(ExitStatus.WRONG_INPUT),
    SIDE_EFFECTS(ExitStatus.WRONG_INPUT);

    private final ExitStatus status;

    TrialError(ExitStatus status) {
        this.status = status;
    }

    @Override
    public ExitStatus status() {
        return status;
    }
}
