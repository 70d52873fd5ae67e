package dev.stoker.plan;

import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads the default file system from Hadoop's {@code core-site.xml}. */
final class CoreSite {
    static final List<String> FILE_SYSTEM_KEYS = List.of("fs.defaultFS", "fs.default.name");

    private CoreSite() {}

    static boolean isRemote(String fileSystem) {
        return !fileSystem.isBlank() && !fileSystem.strip().startsWith("file:");
    }

    static boolean hasRemoteFileSystem(Path file) throws IOException {
        NodeList properties = parseProperties(file);
        boolean remote = false;
        for (int index = 0; index < properties.getLength(); index++) {
            Element property = (Element) properties.item(index);
            if (FILE_SYSTEM_KEYS.contains(getField(property, "name"))) {
                remote = isRemote(getField(property, "value"));
            }
        }
        return remote;
    }

    private static NodeList parseProperties(Path file) throws IOException {
        DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
        factory.setXIncludeAware(true);
        try {
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            return builder.parse(file.toFile()).getElementsByTagName("property");
        } catch (SAXException | ParserConfigurationException malformed) {
            throw Diagnostic.of(
                            PlanError.INVALID_CONF, "cannot parse Hadoop's configuration: " + malformed.getMessage())
                    .at(new Location(file.toString(), 0))
                    .hint("correct the XML, or name another directory in HADOOP_CONF_DIR")
                    .exception();
        }
    }

    /** Hadoop accepts a field as a child element or as an attribute. */
    private static String getField(Element property, String name) {
        NodeList children = property.getElementsByTagName(name);
        return (children.getLength() == 0
                        ? property.getAttribute(name)
                        : children.item(0).getTextContent())
                .strip();
    }
}
