package dev.stoker.web;

import dev.stoker.ops.Workspace;
import dev.stoker.protocol.StokerException;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.util.JavalinException;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The web UI of one project, from when it listens until it is closed. */
public final class Server implements Closeable {
    private static final int USUAL_PORT = 7865;
    private static final Map<String, String> ASSETS = Map.of(
            "stoker.css", "/dev/stoker/web/stoker.css",
            "stoker.js", "/dev/stoker/web/stoker.js",
            "icon.svg", "/dev/stoker/web/icon.svg",
            "htmx.js", "/META-INF/resources/webjars/htmx.org/2.0.10/dist/htmx.min.js");

    private final Javalin javalin;
    private final Activities activities;
    private final String address;

    private Server(Javalin javalin, Activities activities, String address) {
        this.javalin = javalin;
        this.activities = activities;
        this.address = address;
    }

    /**
     * Returns once it listens.
     *
     * @param stoker as in {@link Child#start}
     * @param port null for the usual one or, if that is taken, any
     */
    public static Server start(Workspace workspace, List<String> stoker, String host, @Nullable Integer port)
            throws IOException {
        Guard guard = new Guard(host);
        Activities activities = new Activities(stoker);
        Site site = new Site(workspace, guard.csrf(), activities);
        InetAddress bound = resolve(host);
        Javalin javalin = listen(site, guard, bound, port);
        if (!bound.isLoopbackAddress()) {
            workspace
                    .reporter()
                    .warn("other machines can reach this server, and its token travels unencrypted; whoever has the"
                            + " token can run code as you. A tunnel to 127.0.0.1 is safer");
        }
        String name = bound.isAnyLocalAddress() ? "127.0.0.1" : host.matches("[^\\[]*:.*") ? "[" + host + "]" : host;
        return new Server(javalin, activities, "http://" + name + ":" + javalin.port() + "/?token=" + guard.token());
    }

    /** With the token. */
    public String address() {
        return address;
    }

    /** Stops the commands that its pages have started, too. */
    @Override
    public void close() {
        javalin.stop();
        activities.close();
    }

    private static InetAddress resolve(String host) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException unknown) {
            throw WebError.CANNOT_LISTEN.of(
                    "`" + host + "` is not an address", "--host takes one of this machine's, as in 127.0.0.1");
        }
    }

    private static Javalin listen(Site site, Guard guard, InetAddress host, @Nullable Integer port) {
        int tried = port == null ? USUAL_PORT : port;
        try {
            return create(site, guard).start(host.getHostAddress(), tried);
        } catch (JavalinException failure) {
            if (port == null) {
                return listen(site, guard, host, 0);
            }
            Throwable cause = failure;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw WebError.CANNOT_LISTEN.of(
                    "cannot listen on port " + tried + " of " + host.getHostAddress() + ": " + cause.getMessage(),
                    "name another with --port; --port 0 takes any free one");
        }
    }

    private static Javalin create(Site site, Guard guard) {
        return Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.startup.startupWatcherEnabled = false;
            config.http.maxRequestSize = Guard.MOST_BODY;
            config.http.compressionStrategy = CompressionStrategy.NONE;
            RoutesConfig routes = config.routes;
            routes.before(guard::check);
            routes.get("/assets/{name}", Server::asset);
            new ProjectPages(site).addTo(routes);
            new DependencyPages(site).addTo(routes);
            new SettingsPages(site).addTo(routes);
            new RunPages(site).addTo(routes);
            new ShufflePages(site).addTo(routes);
            new RuntimePages(site).addTo(routes);
            new ActivityPages(site).addTo(routes);
            routes.get("/*", context -> {
                throw missing();
            });
            routes.exception(Exception.class, site::fail);
        });
    }

    private static void asset(Context context) {
        String name = context.pathParam("name");
        String resource = ASSETS.get(name);
        if (resource == null) {
            throw missing();
        }
        context.contentType(
                        name.endsWith(".css") ? "text/css" : name.endsWith(".js") ? "text/javascript" : "image/svg+xml")
                .header("Cache-Control", "private, max-age=300")
                .result(Objects.requireNonNull(Server.class.getResourceAsStream(resource)));
    }

    static StokerException missing() {
        return WebError.NO_PAGE.of("there is no such page", "the links at the top lead to all that there are");
    }
}
