package dev.stoker.compiler;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** Why code does not compile. */
enum CompileError implements ErrorCode {
    COMPILE(ExitStatus.FAILED),
    NO_COMPILER(ExitStatus.OUTSIDE),
    BUILD_FILES(ExitStatus.OUTSIDE);

    private final ExitStatus status;

    CompileError(ExitStatus status) {
        this.status = status;
    }

    @Override
    public ExitStatus status() {
        return status;
    }
}
