package dev.stoker.driver.cluster;

import java.net.URI;
import java.nio.file.Path;

/**
 * Makes Stoker's jar the agent of a JVM that a cluster has started. No option could name the jar, which arrives only
 * after that JVM is up.
 */
final class Attachment {

    /** Without it, a JVM refuses to attach to itself. */
    static final String OPTION = "-Djdk.attach.allowAttachSelf=true";

    private Attachment() {}

    /** Returns the loader whose copy of Stoker's classes is the agent's, and the one that Hadoop and the JDK can call. */
    static ClassLoader attach() throws ReflectiveOperationException {
        String jar = Path.of(URI.create(Attachment.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
                .toString();
        Class<?> machines = Class.forName("com.sun.tools.attach.VirtualMachine");
        Object self = machines.getMethod("attach", String.class)
                .invoke(null, Long.toString(ProcessHandle.current().pid()));
        machines.getMethod("loadAgent", String.class).invoke(self, jar);
        machines.getMethod("detach").invoke(self);
        return ClassLoader.getSystemClassLoader();
    }
}
