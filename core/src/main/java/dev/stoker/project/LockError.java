package dev.stoker.project;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** What can be wrong with a project's lock. */
public enum LockError implements ErrorCode {
    LOCK_MISSING,
    LOCK_STALE,
    LOCK_DAMAGED,
    LOCK_TOO_NEW;

    @Override
    public ExitStatus status() {
        return ExitStatus.WRONG_INPUT;
    }
}
