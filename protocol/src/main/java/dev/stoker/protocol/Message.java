package dev.stoker.protocol;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a command and a driver say to each other. Both are always of one build, so the forms need no version.
 *
 * <p>The driver opens with {@link Ready}. It answers each {@link Compile} with {@link Compiled}, and a {@link Run} with
 * any number of {@link Bytes} and then {@link Finished}, or with {@link Declined}. Either ends the conversation.
 */
public sealed interface Message extends Serializable {
    record Ready() implements Message {}

    /**
     * Compiles source trees, each against the class path and the trees before it.
     *
     * @param root the project's root, to which file names in messages are relative
     */
    record Compile(String root, List<Tree> trees, List<String> classPath) implements Message {}

    /**
     * Source files and resources that become one jar.
     *
     * @param folders the roots of packages
     * @param output the folder that keeps this tree's jars
     */
    record Tree(String name, List<String> folders, String output) implements Serializable {}

    /** One jar for each tree, unless there are errors. */
    record Compiled(List<Jar> jars, List<Diagnostic> errors) implements Message {}

    /** A compiled tree. {@code compiled} of its {@code sources} files had to be compiled. */
    record Jar(String name, String path, int compiled, int sources) implements Serializable {}

    /**
     * Runs one program.
     *
     * @param code the jars of the user's own classes
     * @param libraries those loaded anew for each run, together with the code
     * @param residentLibraries those loaded once; the same in every run of a driver
     * @param sourceFolders where to look for the line that failed
     * @param secrets values to mask in what the driver stores
     */
    record Run(
            Program program,
            List<String> code,
            List<String> libraries,
            List<String> residentLibraries,
            List<String> sourceFolders,
            Map<String, String> conf,
            Map<String, String> environment,
            List<String> secrets)
            implements Message {}

    /** Stops the run. Closing the connection does the same. */
    record Abort() implements Message {}

    /** This driver has run other programs, and this one needs a JVM that has not. */
    record Declined(String reason) implements Message {}

    /** The program reads its standard input. The answer is some {@link Bytes}, or none at the input's end. */
    record InputWanted() implements Message {}

    /**
     * The end of a run.
     *
     * @param exitCode what the program's own process would have ended with
     * @param retirement why this driver now exits, if it was to stay
     */
    record Finished(
            int exitCode,
            boolean aborted,
            List<Diagnostic> errors,
            @Nullable String retirement) implements Message {}

    @SuppressWarnings("ArrayRecordComponent") // Passed along once, never compared.
    record Bytes(Stream stream, byte[] content) implements Message {}

    enum Stream {
        INPUT,
        OUTPUT,
        ERROR,
        LOG
    }
}
