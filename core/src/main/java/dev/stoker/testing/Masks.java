package dev.stoker.testing;

import dev.stoker.protocol.Secrets;
import dev.stoker.store.Aside;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Takes secrets out of the files that a framework writes by itself. Its reports list every system property. */
public final class Masks {
    private Masks() {}

    public static void apply(TestFolder folder, List<String> secretValues) throws IOException {
        if (secretValues.stream().allMatch(String::isBlank)) {
            return;
        }
        Secrets secrets = new Secrets(secretValues);
        try (Stream<Path> reports = Files.list(folder.reports())) {
            for (Path file : Stream.concat(reports, Stream.of(folder.log()))
                    .filter(Files::isRegularFile)
                    .toList()) {
                Aside.create(file, aside -> {
                    try (OutputStream masked = secrets.mask(Files.newOutputStream(aside))) {
                        Files.copy(file, masked);
                    }
                });
            }
        }
    }
}
