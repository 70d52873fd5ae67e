package dev.stoker.shuffle;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** Why there is nothing to explain. */
enum ShuffleError implements ErrorCode {
    NO_EVENT_LOG,
    NOT_AN_EVENT_LOG;

    @Override
    public ExitStatus status() {
        return ExitStatus.WRONG_INPUT;
    }
}
