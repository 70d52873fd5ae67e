package dev.stoker.web;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.StokerException;

/** Why the server does not start, or a request is not carried out. */
enum WebError implements ErrorCode {
    CANNOT_LISTEN(ExitStatus.WRONG_INPUT),
    BAD_REQUEST(ExitStatus.WRONG_INPUT),
    NO_PAGE(ExitStatus.WRONG_INPUT),
    BUSY(ExitStatus.FAILED),
    COMMAND_FAILED(ExitStatus.FAILED);

    private final ExitStatus status;

    WebError(ExitStatus status) {
        this.status = status;
    }

    @Override
    public ExitStatus status() {
        return status;
    }

    StokerException of(String message, String hint) {
        return Diagnostic.of(this, message).hint(hint).exception();
    }
}
