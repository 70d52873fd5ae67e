package dev.stoker.driver.sql.storage;

import dev.stoker.protocol.Data;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;
import dev.stoker.protocol.StokerException;

/** What can go wrong in a SQL pipeline once Spark runs. */
public enum DataError implements ErrorCode {
    MISSING_INPUT(ExitStatus.WRONG_INPUT),
    MALFORMED_INPUT(ExitStatus.WRONG_INPUT),
    AMBIGUOUS_INPUT(ExitStatus.WRONG_INPUT),
    UNREADABLE_INPUT(ExitStatus.WRONG_INPUT),
    WRONG_FORMAT(ExitStatus.WRONG_INPUT),
    WRONG_SCHEMA(ExitStatus.WRONG_INPUT),
    WRONG_OPTION(ExitStatus.WRONG_INPUT),
    MISSING_LIBRARY(ExitStatus.WRONG_INPUT),
    MISSING_VIEW(ExitStatus.WRONG_INPUT),
    UNSAFE_OUTPUT(ExitStatus.WRONG_INPUT),
    OUTPUT_MISMATCH(ExitStatus.WRONG_INPUT),
    STATEMENT_FAILED(ExitStatus.FAILED),
    OUTPUT_FAILED(ExitStatus.FAILED),
    STORAGE_FAILED(ExitStatus.OUTSIDE);

    private final ExitStatus status;

    DataError(ExitStatus status) {
        this.status = status;
    }

    @Override
    public ExitStatus status() {
        return status;
    }

    /** An error at the line of the manifest that declares {@code data}. */
    public StokerException at(Data data, String message, String hint) {
        return Diagnostic.of(this, message).at(data.location()).hint(hint).exception();
    }
}
