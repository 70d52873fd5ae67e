package dev.stoker.driver.functions;

/** What a function threw, under the function's name. The arguments are left out: they are the user's data. */
public final class FunctionFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private FunctionFailure(String function, Throwable cause, Throwable root) {
        super("[FUNCTION_FAILED] function `" + function + "` threw " + root, cause);
    }

    /** What ends a task or the JVM for reasons of its own is passed on as it is. */
    public static FunctionFailure of(String function, Throwable cause) {
        if (cause instanceof OutOfMemoryError fatal) {
            throw fatal;
        }
        boolean wrapped = cause instanceof ExceptionInInitializerError;
        return new FunctionFailure(function, cause, wrapped && cause.getCause() != null ? cause.getCause() : cause);
    }
}
