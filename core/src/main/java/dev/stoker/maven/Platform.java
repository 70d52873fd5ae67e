package dev.stoker.maven;

import dev.stoker.project.ProjectError;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Text;
import dev.stoker.report.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A system for which a POM may choose other jars. */
public enum Platform {
    LINUX_X86_64("Linux", "amd64", "linux", "x86_64"),
    LINUX_AARCH64("Linux", "aarch64", "linux", "aarch_64"),
    MACOS_X86_64("Mac OS X", "x86_64", "osx", "x86_64"),
    MACOS_AARCH64("Mac OS X", "aarch64", "osx", "aarch_64"),
    WINDOWS_X86_64("Windows 11", "amd64", "windows", "x86_64");

    private final String system;
    private final String processor;
    private final String detectedSystem;
    private final String detectedProcessor;

    Platform(String system, String processor, String detectedSystem, String detectedProcessor) {
        this.system = system;
        this.processor = processor;
        this.detectedSystem = detectedSystem;
        this.detectedProcessor = detectedProcessor;
    }

    public static Platform current() {
        String name = System.getProperty("os.name");
        boolean arm = "aarch64".equals(System.getProperty("os.arch"));
        if (name.startsWith("Windows")) {
            return WINDOWS_X86_64;
        } else if (name.startsWith("Mac")) {
            return arm ? MACOS_AARCH64 : MACOS_X86_64;
        }
        return arm ? LINUX_AARCH64 : LINUX_X86_64;
    }

    /** A system alone means its x86_64. */
    public static Platform named(Text id) {
        List<String> ids = Stream.of(values()).map(Platform::id).toList();
        String typed = id.value().toLowerCase(Locale.ROOT);
        int index = Math.max(ids.indexOf(typed), ids.indexOf(typed + "-x86_64"));
        if (index < 0) {
            throw Diagnostic.of(ProjectError.INVALID_VALUE, "there is no platform `" + id.value() + "`")
                    .at(id.location())
                    .hint(Spelling.hint(id.value(), ids, "platforms"))
                    .exception();
        }
        return values()[index];
    }

    /** As the lock spells it: {@code linux-x86_64}. */
    public String id() {
        return name().toLowerCase(Locale.ROOT).replaceFirst("_", "-");
    }

    /** All that a POM is told of the machine. {@code os.detected} is what os-maven-plugin would set. */
    Map<String, String> properties() {
        return Map.of(
                "java.version",
                "17",
                "java.specification.version",
                "17",
                "os.name",
                system,
                "os.arch",
                processor,
                "os.version",
                "0",
                "os.detected.name",
                detectedSystem,
                "os.detected.arch",
                detectedProcessor,
                "os.detected.classifier",
                detectedSystem + "-" + detectedProcessor);
    }
}
