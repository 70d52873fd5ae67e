package dev.stoker.driver.jvm;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;

/** Keeps what earlier runs have left from taking the memory of the next. */
public final class Memory {
    private static final double MOST_HEAP_SHARE = 0.4;
    private static final long MOST_CLASS_BYTES = 768L << 20;

    private Memory() {}

    /** Whether the JVM is too full for another run. Collects garbage only when that could be so. */
    public static boolean isFull() {
        if (isShort()) {
            System.gc();
        }
        return isShort();
    }

    private static boolean isShort() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        return memory.getHeapMemoryUsage().getUsed() > Runtime.getRuntime().maxMemory() * MOST_HEAP_SHARE
                || memory.getNonHeapMemoryUsage().getUsed() > MOST_CLASS_BYTES;
    }
}
