package dev.stoker.python;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** What can be wrong with a pipeline's Python, its packages or its source. */
public enum PythonError implements ErrorCode {
    AMBIGUOUS_INDEX(ExitStatus.WRONG_INPUT),
    UNSATISFIABLE(ExitStatus.WRONG_INPUT),
    INVALID_REQUIREMENT(ExitStatus.WRONG_INPUT),
    INVALID_BUILD_FILE(ExitStatus.WRONG_INPUT),
    NO_PYTHON(ExitStatus.FAILED),
    PYTHON_SYNTAX(ExitStatus.FAILED),
    PACKAGE_VERSION(ExitStatus.FAILED),
    WHEEL_AND_JAR(ExitStatus.FAILED),
    NO_UV(ExitStatus.OUTSIDE),
    UV_FAILED(ExitStatus.OUTSIDE);

    private final ExitStatus status;

    PythonError(ExitStatus status) {
        this.status = status;
    }

    @Override
    public ExitStatus status() {
        return status;
    }
}
