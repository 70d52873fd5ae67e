package dev.stoker.protocol.placeholder;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** What can be wrong with a placeholder. */
public enum PlaceholderError implements ErrorCode {
    UNKNOWN_PLACEHOLDER,
    PLACEHOLDER_CYCLE,
    INVALID_TIME;

    @Override
    public ExitStatus status() {
        return ExitStatus.WRONG_INPUT;
    }
}
