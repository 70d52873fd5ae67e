package dev.stoker.compiler;

import dev.stoker.protocol.Message;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;

/** A process that answers each {@link Message.Compile} on its standard input, until that ends. */
public final class CompilerMain {
    private CompilerMain() {}

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        ObjectOutputStream answers = new ObjectOutputStream(System.out);
        // A Scala macro may print.
        System.setOut(System.err);
        try (TreeCompiler compiler = new TreeCompiler()) {
            ObjectInputStream requests = new ObjectInputStream(System.in);
            while (true) {
                answers.writeObject(compiler.compile((Message.Compile) requests.readObject()));
                answers.flush();
            }
        } catch (EOFException done) {
            System.exit(0);
        }
    }
}
