package dev.stoker.template;

import dev.stoker.protocol.ErrorCode;
import dev.stoker.protocol.ExitStatus;

/** What can be wrong with a template or a build file. */
public enum TemplateError implements ErrorCode {
    BROKEN_TEMPLATE,
    UNKNOWN_TEMPLATE,
    INVALID_POM,
    REPOSITORY_CLASH;

    @Override
    public ExitStatus status() {
        return ExitStatus.WRONG_INPUT;
    }
}
