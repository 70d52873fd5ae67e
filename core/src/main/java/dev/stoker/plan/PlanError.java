package dev.stoker.plan;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** What stops a run before Spark starts. */
enum PlanError implements ErrorCode {
    PIPELINE_CYCLE,
    MISSING_INPUT,
    MISSING_FILE,
    MISSING_SECRET,
    UNKNOWN_PARAMETER,
    INVALID_CONF,
    NO_METASTORE;

    @Override
    public ExitStatus status() {
        return ExitStatus.WRONG_INPUT;
    }
}
