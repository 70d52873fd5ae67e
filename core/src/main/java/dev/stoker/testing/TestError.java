package dev.stoker.testing;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** Why tests gave no verdict. A test that fails is a verdict, and has no code. */
public enum TestError implements ErrorCode {
    NO_FRAMEWORK(ExitStatus.WRONG_INPUT),
    NO_TESTS_RAN(ExitStatus.FAILED),
    TESTS_UNFINISHED(ExitStatus.FAILED),
    MAVEN_FAILED(ExitStatus.FAILED);

    private final ExitStatus status;

    TestError(ExitStatus status) {
        this.status = status;
    }

    @Override
    public ExitStatus status() {
        return status;
    }
}
