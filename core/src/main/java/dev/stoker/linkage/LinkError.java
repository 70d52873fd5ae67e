package dev.stoker.linkage;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** Why a pipeline would fail to link, the most telling first. */
public enum LinkError implements ErrorCode {
    CLASS_VERSION,
    SCALA_VERSION,
    VERSION_MISMATCH,
    NATIVE_CONFLICT,
    SPARK_VERSION,
    MISSING_MEMBER,
    MISSING_CLASS,
    INCOMPATIBLE_CLASS,
    ABSTRACT_METHOD,
    ILLEGAL_ACCESS,
    UNRELOCATED_SCRIPT,
    NO_MAIN;

    @Override
    public ExitStatus status() {
        return this == NO_MAIN ? ExitStatus.WRONG_INPUT : ExitStatus.FAILED;
    }
}
