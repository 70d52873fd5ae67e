package dev.stoker.driver.cluster;

/** The main class that spark-submit is given. */
public final class Launcher {

    private Launcher() {}

    /** In client mode there is no argument. In cluster mode it is the run's {@link Mailbox}. */
    public static void main(String[] arguments) throws Throwable {
        if (arguments.length == 0) {
            Submitter.enterProgram();
            return;
        }
        ClassLoader loader = Launcher.class.getClassLoader();
        try {
            loader = Attachment.attach();
        } catch (ReflectiveOperationException | LinkageError noAttachModule) {
            // Then a program that calls System.exit leaves no report, and a trial has no guard. Both are failures.
            System.err.println("Stoker cannot load its agent: " + noAttachModule);
        }
        try {
            loader.loadClass("dev.stoker.driver.RemoteExecution")
                    .getMethod("perform", String.class)
                    .invoke(null, arguments[0]);
        } catch (java.lang.reflect.InvocationTargetException wrapped) {
            throw wrapped.getTargetException();
        }
    }
}
