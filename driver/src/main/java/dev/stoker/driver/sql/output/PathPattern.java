package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.Locations;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.fs.Path;

/** An input's glob pattern, matched against paths that may not exist yet. */
final class PathPattern {
    private final Path pattern;

    /** One list of segments for each alternative of a group that holds a slash. */
    private final List<List<GlobPattern>> alternatives = new ArrayList<>();

    /** The targets of the symbolic links that the pattern matches now. */
    private final Set<Path> linkTargets = new HashSet<>();

    PathPattern(FileSystem fileSystem, Path pattern) throws IOException {
        this.pattern = pattern;
        for (String alternative : GlobExpander.expand(pattern.toUri().getPath())) {
            alternatives.add(split(alternative).stream().map(GlobPattern::new).toList());
        }
        FileStatus[] matches = Locations.isLocal(pattern) ? fileSystem.globStatus(pattern) : null;
        for (FileStatus match : matches == null ? new FileStatus[0] : matches) {
            Path target = Locations.real(match.getPath());
            if (!target.equals(match.getPath())) {
                linkTargets.add(target);
            }
        }
    }

    /** Whether an input with this pattern would read {@code path}: it matches the path or a directory above it. */
    boolean includes(Path path) {
        for (Path ancestor = path; ancestor != null; ancestor = ancestor.getParent()) {
            if (linkTargets.contains(ancestor)) {
                return true;
            }
        }
        if (!Objects.equals(pattern.toUri().getScheme(), path.toUri().getScheme())
                || !Objects.equals(pattern.toUri().getAuthority(), path.toUri().getAuthority())) {
            return false;
        }
        List<String> segments = split(path.toUri().getPath());
        for (List<GlobPattern> alternative : alternatives) {
            boolean matches = segments.size() >= alternative.size();
            for (int index = 0; matches && index < alternative.size(); index++) {
                matches = alternative.get(index).matches(segments.get(index));
            }
            if (matches) {
                String rest = String.join("/", segments.subList(alternative.size() - 1, segments.size()));
                if (!new DataFile(path.toUri(), rest, 0).isHidden()) {
                    return true;
                }
            }
        }
        return false;
    }

    private static List<String> split(String path) {
        return List.of(path.replaceFirst("^/+", "").split("/+", -1));
    }
}
