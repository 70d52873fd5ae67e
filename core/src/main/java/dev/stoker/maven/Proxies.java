package dev.stoker.maven;

import dev.stoker.store.Connector;
import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.URI;
import java.util.IdentityHashMap;
import org.eclipse.aether.repository.Proxy;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.util.repository.DefaultProxySelector;
import org.jspecify.annotations.Nullable;

/** The proxies of the user's settings. An address that none of them serves is left to the JVM's defaults. */
final class Proxies implements Connector {
    private final DefaultProxySelector selector = new DefaultProxySelector();
    private final IdentityHashMap<Proxy, Authenticator> logins = new IdentityHashMap<>();

    void add(org.apache.maven.settings.Proxy setting, String password) {
        Proxy proxy = new Proxy(setting.getProtocol(), setting.getHost(), setting.getPort());
        selector.add(proxy, setting.getNonProxyHosts());
        if (setting.getUsername() == null) {
            return;
        }
        // The JDK otherwise refuses to log in to a proxy for an HTTPS address, which Maven does.
        System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
        logins.put(proxy, new Authenticator() {
            @Override
            protected @Nullable PasswordAuthentication getPasswordAuthentication() {
                return getRequestorType() == RequestorType.PROXY
                        ? new PasswordAuthentication(setting.getUsername(), password.toCharArray())
                        : null;
            }
        });
    }

    @Override
    public HttpURLConnection open(URI address) throws IOException {
        Proxy proxy = selector.getProxy(new RemoteRepository.Builder("any", "default", address.toString()).build());
        if (proxy == null) {
            return DEFAULT.open(address);
        }
        HttpURLConnection connection = (HttpURLConnection) address.toURL()
                .openConnection(new java.net.Proxy(
                        java.net.Proxy.Type.HTTP,
                        InetSocketAddress.createUnresolved(proxy.getHost(), proxy.getPort())));
        Authenticator login = logins.get(proxy);
        if (login != null) {
            connection.setAuthenticator(login);
        }
        return connection;
    }
}
