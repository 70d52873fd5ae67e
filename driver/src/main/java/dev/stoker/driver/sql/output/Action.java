package dev.stoker.driver.sql.output;

/** A step of a write. */
interface Action {
    void run() throws Exception;
}
