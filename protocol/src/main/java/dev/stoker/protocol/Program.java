package dev.stoker.protocol;

import dev.stoker.protocol.trial.Compared;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a run executes. Every placeholder is already filled in. */
public sealed interface Program extends Serializable
        permits Program.Main,
                Program.Python,
                Program.Sql,
                Program.Answering,
                Program.Planned,
                Program.Scratch,
                Program.CopyOutputs,
                Submission {

    /** One that can run on a cluster, and leaves its result in a file of the command's. */
    sealed interface Answering extends Program {
        String answer();

        Answering answeringIn(String file);
    }
    /** A class with a {@code main} method, called as {@code spark-submit} would call it. {@code paths} are its data's. */
    record Main(String className, List<String> arguments, List<String> paths, Location declaration)
            implements Program {}

    /**
     * A Python script. Its interpreter and its path are in the run's environment.
     *
     * @param script an absolute path
     * @param paths those of its data
     * @param modules the script and the pipeline's files that it imports
     */
    record Python(String script, List<String> arguments, List<String> paths, List<String> modules) implements Program {}

    /**
     * A SQL script with its inputs and outputs. Relative paths start at the working directory, the project's root.
     *
     * @param file the script's name in messages
     * @param text the script as the user wrote it
     * @param params the values of {@code :x} and <code>${x}</code>
     */
    record Sql(String file, String text, List<Data> inputs, List<Data> outputs, Map<String, String> params)
            implements Program {}

    /** Compares the outputs of a trial, and writes a finding for each to the file {@code answer}. */
    record Compare(List<Compared> outputs, String answer) implements Answering {
        @Override
        public Answering answeringIn(String file) {
            return new Compare(outputs, file);
        }
    }

    /** Writes what a cluster's first executor says of itself to the file {@code answer}. */
    record Probe(String answer) implements Answering {
        @Override
        public Answering answeringIn(String file) {
            return new Probe(file);
        }
    }

    /** Makes a trial's folder on a cluster's storage and writes its address to {@code answer}; with none, deletes it. */
    record Scratch(String staging, String name, @Nullable String answer) implements Program {}

    /**
     * Copies each of {@code outputs} that has files to the address at the same index of {@code targets}, and writes to
     * the file {@code answer} a text that changes with those files.
     */
    record CopyOutputs(List<Data> outputs, List<String> targets, String answer) implements Program {}

    /** Writes a script's physical plans to the file {@code answer}, as a JSON list of each {@code line} and {@code plan}. */
    record Planned(Sql sql, String answer) implements Program {}
}
