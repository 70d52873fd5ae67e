package dev.stoker.functions;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** Why a method cannot be a function. */
public enum FunctionError implements ErrorCode {
    MISSING_METHOD,
    UNSUPPORTED_TYPE,
    AMBIGUOUS_METHOD,

    MODULE_TAKEN;

    @Override
    public ExitStatus status() {
        return ExitStatus.FAILED;
    }
}
