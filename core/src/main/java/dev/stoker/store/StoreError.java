package dev.stoker.store;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** How a download can fail. */
public enum StoreError implements ErrorCode {
    UNREACHABLE,
    UNAUTHORIZED,
    RATE_LIMITED,
    BAD_RESPONSE,
    HASH_MISMATCH,
    OFFLINE;

    @Override
    public ExitStatus status() {
        return ExitStatus.OUTSIDE;
    }
}
