package dev.stoker.store;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;

/** Chooses the way to an address: direct, or through a proxy. */
public interface Connector {
    Connector DEFAULT = address -> (HttpURLConnection) address.toURL().openConnection();

    /** A connection on which nothing has been sent. */
    HttpURLConnection open(URI address) throws IOException;
}
