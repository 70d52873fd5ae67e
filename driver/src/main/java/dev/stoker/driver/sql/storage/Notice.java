package dev.stoker.driver.sql.storage;

/** A line for the user, among those of the command. */
public final class Notice {

    private Notice() {}

    public static void show(String verb, String object) {
        System.err.printf("%12s %s%n", verb, object);
    }
}
