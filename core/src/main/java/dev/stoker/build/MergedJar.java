package dev.stoker.build;

import dev.stoker.linkage.JarEntries;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * One jar that behaves as a class path of many: the first of two files wins, except for those that programs read from
 * every jar, which are joined. The same inputs give the same bytes.
 */
final class MergedJar implements Closeable {
    /** In these, what comes later wins, where on a class path the earlier file does. */
    private static final Set<String> LAYERED = Set.of(
            "reference.conf",
            "reference-overrides.conf",
            "application.conf",
            "META-INF/spring.handlers",
            "META-INF/spring.schemas",
            "META-INF/io.netty.versions.properties");

    private static final List<Attributes.Name> PACKAGE_FACTS = List.of(
            Attributes.Name.IMPLEMENTATION_TITLE,
            Attributes.Name.IMPLEMENTATION_VERSION,
            Attributes.Name.IMPLEMENTATION_VENDOR,
            Attributes.Name.SPECIFICATION_VERSION);
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private record Source(ZipFile jar, ZipArchiveEntry entry) {}

    private final List<ZipFile> opened = new ArrayList<>();
    private final Map<String, Source> copied = new TreeMap<>();
    private final Map<String, List<byte[]>> joined = new TreeMap<>();
    private final Map<String, byte[]> made = new TreeMap<>();
    /** By unversioned name, the jar that supplies a file in all its versions. */
    private final Map<String, ZipFile> owners = new HashMap<>();

    private final Manifest manifest = new Manifest();
    private final Set<String> folders = new HashSet<>();
    /** A zip file has local times, so this is the same time of day in every zone. */
    private final long time = LocalDateTime.of(2000, 1, 1, 12, 0)
            .atZone(ZoneId.systemDefault())
            .toInstant()
            .toEpochMilli();

    private boolean multiRelease;

    void add(String name, byte[] bytes) {
        made.put(name, bytes);
    }

    @SuppressWarnings("ReferenceEquality")
    void addAll(Path file, Predicate<String> wanted) throws IOException {
        ZipFile jar =
                ZipFile.builder().setPath(file).setIgnoreLocalFileHeader(true).get();
        opened.add(jar);
        Attributes attributes = attributesOf(jar);
        boolean versioned = Boolean.parseBoolean(attributes.getValue(Attributes.Name.MULTI_RELEASE));
        multiRelease |= versioned;
        for (ZipArchiveEntry entry : Collections.list(jar.getEntries())) {
            String name = entry.getName();
            String plain = JarEntries.unversioned(name);
            if (entry.isDirectory()
                    || plain.equalsIgnoreCase(JarFile.MANIFEST_NAME)
                    || JarEntries.isVoidedByChange(name)
                    || (!versioned && !plain.equals(name))
                    || !wanted.test(name)) {
                continue;
            }
            if (isJoined(name)) {
                join(name, read(jar, entry));
            } else if (owners.computeIfAbsent(plain, _ -> jar) == jar) {
                copied.putIfAbsent(name, new Source(jar, entry));
                describePackage(plain, attributes);
            }
        }
    }

    private static Attributes attributesOf(ZipFile jar) throws IOException {
        ZipArchiveEntry entry = jar.getEntry(JarFile.MANIFEST_NAME);
        if (entry == null) {
            return new Attributes();
        }
        try (InputStream in = jar.getInputStream(entry)) {
            return new Manifest(in).getMainAttributes();
        }
    }

    /** Libraries ask {@link Package} for their own version, which it reads from the manifest. */
    private void describePackage(String name, Attributes attributes) {
        String folder = name.substring(0, name.lastIndexOf('/') + 1);
        if (name.endsWith(".class") && !folder.isEmpty() && manifest.getAttributes(folder) == null) {
            Attributes section = new Attributes();
            for (Attributes.Name fact : PACKAGE_FACTS) {
                if (attributes.containsKey(fact)) {
                    section.put(fact, attributes.get(fact));
                }
            }
            if (!section.isEmpty()) {
                manifest.getEntries().put(folder, section);
            }
        }
    }

    private static boolean isJoined(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return LAYERED.contains(name)
                || (name.startsWith("META-INF/services/") && !name.endsWith(".class"))
                || ((upper.startsWith("META-INF/LICENSE") || upper.startsWith("META-INF/NOTICE"))
                        && name.indexOf('/', "META-INF/".length()) < 0);
    }

    private void join(String name, byte[] bytes) {
        boolean marked = Arrays.equals(bytes, 0, Math.min(3, bytes.length), BYTE_ORDER_MARK, 0, 3);
        byte[] text = marked ? Arrays.copyOfRange(bytes, 3, bytes.length) : bytes;
        List<byte[]> parts = joined.computeIfAbsent(name, _ -> new ArrayList<>());
        if (parts.stream().noneMatch(part -> Arrays.equals(part, text))) {
            parts.add(LAYERED.contains(name) ? 0 : parts.size(), text);
        }
    }

    private static byte[] read(ZipFile jar, ZipArchiveEntry entry) throws IOException {
        try (InputStream in = jar.getInputStream(entry)) {
            return in.readAllBytes();
        }
    }

    void write(Path target, @Nullable String mainClass) throws IOException {
        joined.forEach((name, parts) -> {
            ByteArrayOutputStream whole = new ByteArrayOutputStream();
            for (byte[] part : parts) {
                whole.writeBytes(whole.size() == 0 ? new byte[0] : new byte[] {'\n'});
                whole.writeBytes(part);
            }
            made.put(name, whole.toByteArray());
        });
        try (FileOutputStream file = new FileOutputStream(target.toFile());
                ZipArchiveOutputStream out = new ZipArchiveOutputStream(new BufferedOutputStream(file, 1 << 16))) {
            out.setLevel(Deflater.BEST_SPEED);
            out.putArchiveEntry(entry(out, JarFile.MANIFEST_NAME));
            manifest(mainClass).write(out);
            out.closeArchiveEntry();
            for (Map.Entry<String, byte[]> entry : made.entrySet()) {
                out.putArchiveEntry(entry(out, entry.getKey()));
                out.write(entry.getValue());
                out.closeArchiveEntry();
            }
            for (Map.Entry<String, Source> entry : copied.entrySet()) {
                copy(entry.getValue(), entry(out, entry.getKey()), out);
            }
            out.finish();
            out.flush();
            file.getFD().sync();
        }
    }

    private Manifest manifest(@Nullable String mainClass) {
        Attributes main = manifest.getMainAttributes();
        main.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        if (mainClass != null) {
            main.put(Attributes.Name.MAIN_CLASS, mainClass);
        }
        if (multiRelease) {
            main.put(Attributes.Name.MULTI_RELEASE, "true");
        }
        return manifest;
    }

    /** What is compressed already is copied as it is. */
    private static void copy(Source source, ZipArchiveEntry entry, ZipArchiveOutputStream out) throws IOException {
        ZipArchiveEntry original = source.entry();
        entry.setSize(original.getSize());
        if (original.getMethod() == ZipEntry.DEFLATED) {
            entry.setCompressedSize(original.getCompressedSize());
            entry.setCrc(original.getCrc());
            try (InputStream in = source.jar().getRawInputStream(original)) {
                out.addRawArchiveEntry(entry, in);
            }
            return;
        }
        out.putArchiveEntry(entry);
        try (InputStream in = source.jar().getInputStream(original)) {
            in.transferTo(out);
        }
        out.closeArchiveEntry();
    }

    /** An entry to write, after those of its folders, which class-path scanners need. */
    private ZipArchiveEntry entry(ZipArchiveOutputStream out, String name) throws IOException {
        String folder = name.substring(0, name.lastIndexOf('/', name.length() - 2) + 1);
        if (!folder.isEmpty() && folders.add(folder)) {
            out.putArchiveEntry(entry(out, folder));
            out.closeArchiveEntry();
        }
        ZipArchiveEntry entry = new ZipArchiveEntry(name);
        entry.setMethod(ZipEntry.DEFLATED);
        entry.setTime(time);
        return entry;
    }

    @Override
    public void close() throws IOException {
        for (ZipFile jar : opened) {
            jar.close();
        }
    }
}
