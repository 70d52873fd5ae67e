package dev.stoker.launch;

import java.io.InputStream;
import java.io.OutputStream;

/** A program's standard streams. */
public record Streams(InputStream input, OutputStream output, OutputStream error) {
    /** For a program that is to read nothing, and whose output nobody sees. */
    public static Streams nowhere() {
        return new Streams(
                InputStream.nullInputStream(), OutputStream.nullOutputStream(), OutputStream.nullOutputStream());
    }
}
