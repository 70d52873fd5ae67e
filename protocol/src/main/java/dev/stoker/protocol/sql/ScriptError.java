package dev.stoker.protocol.sql;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** What can be wrong with a script before any statement runs. */
enum ScriptError implements ErrorCode {
    EMPTY_SCRIPT,
    UNCLOSED_QUOTE,
    UNCLOSED_COMMENT,
    UNDEFINED_PARAMETER,
    UNSAFE_PARAMETER;

    @Override
    public ExitStatus status() {
        return ExitStatus.WRONG_INPUT;
    }
}
