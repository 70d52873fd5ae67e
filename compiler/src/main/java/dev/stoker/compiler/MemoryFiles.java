package dev.stoker.compiler;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** Puts the project's own classes on javac's class path, and takes its output, without touching the disk. */
final class MemoryFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private final Map<String, List<JavaFileObject>> byPackage = new HashMap<>();
    private final Map<String, Map<String, byte[]>> outputs = new HashMap<>();

    MemoryFiles(StandardJavaFileManager libraries, Map<String, byte[]> classes) {
        super(libraries);
        classes.forEach((name, bytes) -> byPackage
                .computeIfAbsent(name.substring(0, Math.max(0, name.lastIndexOf('.'))), key -> new ArrayList<>())
                .add(new ClassFile(name, bytes)));
    }

    /** The classes that a source file has given, by binary name. */
    Map<String, byte[]> classesOf(String file) {
        return outputs.computeIfAbsent(file, key -> new TreeMap<>());
    }

    @Override
    public Iterable<JavaFileObject> list(
            Location location, String name, Set<JavaFileObject.Kind> kinds, boolean recurse) throws IOException {
        if (location != StandardLocation.CLASS_PATH) {
            return super.list(location, name, kinds, recurse);
        }
        List<JavaFileObject> files = new ArrayList<>(byPackage.getOrDefault(name, List.of()));
        // Some libraries ship their sources, which javac would otherwise compile into the user's jar.
        super.list(location, name, Set.of(JavaFileObject.Kind.CLASS), recurse).forEach(files::add);
        return files;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof ClassFile own ? own.binaryName : super.inferBinaryName(location, file);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
            Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
        return new SimpleJavaFileObject(uriOf(className), kind) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() {
                        classesOf(sibling.getName()).put(className, toByteArray());
                    }
                };
            }
        };
    }

    static JavaFileObject fileOf(SourceTree.Source source) {
        return new SimpleJavaFileObject(uriOf(source.file()), JavaFileObject.Kind.SOURCE) {
            @Override
            public String getName() {
                return source.file();
            }

            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return source.text();
            }
        };
    }

    private static URI uriOf(String name) {
        return Path.of("/", name).toUri();
    }

    private static final class ClassFile extends SimpleJavaFileObject {
        private final String binaryName;
        private final byte[] bytes;

        ClassFile(String binaryName, byte[] bytes) {
            super(URI.create("memory:/" + binaryName + ".class"), Kind.CLASS);
            this.binaryName = binaryName;
            this.bytes = bytes;
        }

        @Override
        public InputStream openInputStream() {
            return new ByteArrayInputStream(bytes);
        }
    }
}
