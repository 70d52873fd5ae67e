package dev.stoker.protocol.cluster;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;
import java.util.stream.Stream;

/** What stands between a pipeline and a cluster. None of these says anything of the pipeline's code. */
public enum ClusterError implements ErrorCode {
    /** The manifest does not say enough to submit. */
    CLUSTER_SETUP(ExitStatus.WRONG_INPUT),
    CLUSTER_RUNTIME(ExitStatus.FAILED),
    /** The master cannot read this runtime's messages. */
    CLUSTER_SCALA(ExitStatus.FAILED),
    CLUSTER_LIBRARY(ExitStatus.FAILED),
    /** A node does not see the folder to which it is to write. */
    CLUSTER_STORAGE(ExitStatus.FAILED),
    CLUSTER_UNREACHABLE(ExitStatus.OUTSIDE),
    CLUSTER_SUBMISSION(ExitStatus.OUTSIDE),
    /** A driver on the cluster ended without a word. */
    CLUSTER_DRIVER(ExitStatus.FAILED);

    private final ExitStatus status;

    ClusterError(ExitStatus status) {
        this.status = status;
    }

    @Override
    public ExitStatus status() {
        return status;
    }

    public boolean isCodeOf(Diagnostic error) {
        return error.code().id().equals(id());
    }

    public static boolean isAbout(Diagnostic error) {
        return Stream.of(values()).anyMatch(code -> code.isCodeOf(error));
    }
}
