package dev.stoker.template;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.maven.model.Model;
import org.apache.maven.model.io.xpp3.MavenXpp3Reader;
import org.codehaus.plexus.util.xml.pull.XmlPullParserException;

/** A POM and its parents on this machine, as they are written: nothing is inherited or filled in. */
public final class Lineage {
    private Lineage() {}

    /** The nearest first, and none if there is no such file. Errors name files from {@code root}. */
    public static List<Model> of(Path root, Path pom) throws IOException {
        Map<Path, Model> models = new LinkedHashMap<>();
        Path file = pom;
        while (Files.isRegularFile(file) && !models.containsKey(file)) {
            Model model = read(root, file);
            models.put(file, model);
            if (model.getParent() != null) {
                file = file.resolveSibling(model.getParent().getRelativePath()).normalize();
                file = Files.isDirectory(file) ? file.resolve(Kind.POM.fileName()) : file;
            }
        }
        return List.copyOf(models.values());
    }

    private static Model read(Path root, Path pom) throws IOException {
        try (InputStream content = Files.newInputStream(pom)) {
            return new MavenXpp3Reader().read(content, false);
        } catch (XmlPullParserException | EOFException invalid) {
            int line = invalid instanceof XmlPullParserException parser ? Math.max(0, parser.getLineNumber()) : 0;
            throw Diagnostic.of(TemplateError.INVALID_POM, "this POM cannot be read: " + invalid.getMessage())
                    .at(new Location(root.relativize(pom).toString(), line))
                    .hint("mend it; if Stoker generated it, deleting it has it written again")
                    .exception();
        }
    }
}
