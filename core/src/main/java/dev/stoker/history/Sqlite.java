package dev.stoker.history;

import dev.stoker.store.Aside;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.jdbc4.JDBC4Connection;
import org.sqlite.util.LibraryLoaderUtil;

/** Opens SQLite quickly. Left to itself, its driver starts a process and unpacks its native library on every start. */
final class Sqlite {
    private Sqlite() {}

    static Connection open(String address, Cache cache) throws SQLException {
        locateLibrary(cache);
        Properties options = new Properties();
        options.setProperty("busy_timeout", "60000");
        return new JDBC4Connection("jdbc:sqlite:", address, options);
    }

    private static synchronized void locateLibrary(Cache cache) {
        String name = LibraryLoaderUtil.getNativeLibName();
        Path folder = cache.root()
                .resolve("sqlite-v1")
                .resolve(String.join(
                        "-",
                        SQLiteJDBCLoader.getVersion(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch")));
        if (!Files.exists(folder.resolve(name))) {
            try (InputStream library = SQLiteJDBCLoader.class.getResourceAsStream(
                    LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name)) {
                Aside.write(folder.resolve(name), library.readAllBytes());
            } catch (IOException readOnlyCache) {
                // The driver then unpacks a copy of its own.
            }
        }
        System.setProperty("org.sqlite.lib.path", folder.toString());
    }
}
