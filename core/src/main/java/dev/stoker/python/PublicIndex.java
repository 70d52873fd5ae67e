package dev.stoker.python;

import dev.stoker.protocol.StokerException;
import dev.stoker.report.Reporter;
import dev.stoker.store.Cache;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells whether an address is that of the index which uv asks when no setting names another. Uv is started on first use. */
public final class PublicIndex implements Predicate<String> {
    private static final Pattern DEFAULT = Pattern.compile("--default-index <.*\\R.*?<https://([^/>]+)");

    private final Uv uv;
    private @Nullable String host;

    public PublicIndex(Cache cache, boolean offline, Reporter reporter) {
        this(new Uv(new Shelf(cache, reporter), Path.of("").toAbsolutePath(), offline));
    }

    PublicIndex(Uv uv) {
        this.uv = uv;
    }

    /** Its former name had {@code python} for a middle label. */
    @Override
    public boolean test(String address) {
        String named = address.strip().replaceFirst("^https?://([^/]*).*", "$1");
        return named.replace(".python.", ".").equals(host());
    }

    private String host() {
        if (host == null) {
            try {
                Matcher help = DEFAULT.matcher(
                        uv.run("help", "--no-pager", "pip", "install").text());
                host = help.find() ? help.group(1) : "";
            } catch (StokerException noUv) {
                // A requirement that is bound to the public index still works.
                host = "";
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return host;
    }
}
