package dev.stoker.testing;

import dev.stoker.protocol.Diagnostic;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** What files of JUnit XML say. */
public record Results(int passed, int skipped, List<Failure> failures) {
    public static final Results NONE = new Results(0, 0, List.of());

    /** {@code message} is the first line of the framework's, and may be empty. */
    public record Failure(String test, String message) {}

    public int total() {
        return passed + skipped + failures.size();
    }

    public static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".xml"))
                    .sorted()
                    .toList();
        }
    }

    public static Results of(List<Path> files) throws IOException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        Count count = new Count();
        for (Path file : files) {
            try (InputStream content = Files.newInputStream(file)) {
                count.add(factory.createXMLStreamReader(content));
            } catch (XMLStreamException cut) {
                throw Diagnostic.of(TestError.TESTS_UNFINISHED, "the report " + file + " is not whole")
                        .note(String.valueOf(cut.getMessage()))
                        .hint("the tests' process may have died while writing it; check the disk's free space")
                        .exception();
            }
        }
        return new Results(count.passed, count.skipped, List.copyOf(count.failures));
    }

    private static final class Count {
        private final List<Failure> failures = new ArrayList<>();
        private int passed;
        private int skipped;

        void add(XMLStreamReader xml) throws XMLStreamException {
            String undecided = null;
            while (xml.hasNext()) {
                int event = xml.next();
                String element = event == XMLStreamConstants.START_ELEMENT ? xml.getLocalName() : "";
                if (element.equals("testcase")) {
                    String owner = attribute(xml, "classname");
                    undecided = (owner.isEmpty() ? "" : owner + " > ") + attribute(xml, "name");
                } else if (undecided != null && (element.equals("failure") || element.equals("error"))) {
                    String message = attribute(xml, "message");
                    failures.add(new Failure(
                            undecided, message.strip().lines().findFirst().orElse("")));
                    undecided = null;
                } else if (undecided != null && element.equals("skipped")) {
                    skipped++;
                    undecided = null;
                } else if (undecided != null
                        && xml.isEndElement()
                        && xml.getLocalName().equals("testcase")) {
                    passed++;
                    undecided = null;
                }
            }
        }

        private static String attribute(XMLStreamReader xml, String name) {
            return Objects.requireNonNullElse(xml.getAttributeValue(null, name), "");
        }
    }
}
