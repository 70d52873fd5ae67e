package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.DataFile;
import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.protocol.Data;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.jspecify.annotations.Nullable;
import scala.collection.JavaConverters;

/**
 * Matches the partitions that a run has written with those in the metastore.
 *
 * @param locations where the files of each staged directory belong
 * @param added the values of the partitions that the metastore lacks
 * @param updated the registered partitions that the run has written
 * @param dropped the partitions that the output's mode removes from the table
 */
record PartitionPlan(
        Map<String, Path> locations,
        List<Map<String, @Nullable String>> added,
        List<CatalogTablePartition> updated,
        List<CatalogTablePartition> dropped) {

    /** @param table null if the run creates it */
    static PartitionPlan create(
            Data data,
            @Nullable CatalogTable table,
            Path root,
            List<CatalogTablePartition> registered,
            List<DataFile> written)
            throws IOException {
        Map<List<String>, List<CatalogTablePartition>> unmatched = new LinkedHashMap<>();
        for (CatalogTablePartition partition : registered) {
            unmatched
                    .computeIfAbsent(
                            createKey(table, JavaConverters.mapAsJavaMap(partition.spec())), key -> new ArrayList<>())
                    .add(partition);
        }
        PartitionPlan plan =
                new PartitionPlan(new LinkedHashMap<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        List<CatalogTablePartition> retained = new ArrayList<>();
        for (DataFile file : written) {
            if (file.folder().isEmpty() || plan.locations.containsKey(file.folder())) {
                continue;
            }
            List<CatalogTablePartition> matches = unmatched.remove(createKey(table, file.partitions()));
            if (matches == null) {
                plan.added.add(file.partitions());
                plan.locations.put(file.folder(), Locations.child(root, file.folder()));
            } else {
                requireTableFormat(data, Objects.requireNonNull(table), matches.get(0));
                plan.updated.add(matches.get(0));
                plan.locations.put(file.folder(), resolveLocation(root, matches.get(0)));
                (data.mode() == Data.Mode.APPEND ? retained : plan.dropped).addAll(matches.subList(1, matches.size()));
            }
        }
        unmatched.values().forEach(data.mode() == Data.Mode.REPLACE ? plan.dropped::addAll : retained::addAll);
        plan.rejectOverlaps(data, root, retained);
        return plan;
    }

    private static List<String> createKey(
            @Nullable CatalogTable table, Map<String, ? extends @Nullable String> values) {
        return table == null ? List.of() : PartitionValues.createKey(values, table.partitionSchema());
    }

    /** A location under the table's is spelled as that is, with or without the default port. */
    static Path resolveLocation(Path root, CatalogTablePartition partition) throws IOException {
        Path location = Locations.real(new Path(partition.location()));
        URI uri = location.toUri();
        URI rootUri = root.toUri();
        boolean sameStore = Objects.equals(uri.getScheme(), rootUri.getScheme())
                && (uri.getAuthority() == null || Objects.equals(stripPort(uri), stripPort(rootUri)));
        return sameStore ? new Path(rootUri.getScheme(), rootUri.getAuthority(), uri.getPath()) : location;
    }

    private static @Nullable String stripPort(URI uri) {
        return uri.getAuthority() == null ? null : uri.getAuthority().replaceFirst(":\\d+$", "");
    }

    /** A partition keeps its format when the table's is altered, and the new files have the table's. */
    private static void requireTableFormat(Data data, CatalogTable table, CatalogTablePartition partition) {
        if (Tables.isHiveFormat(table)
                && !(partition.storage().serde().equals(table.storage().serde())
                        && partition
                                .storage()
                                .inputFormat()
                                .equals(table.storage().inputFormat()))) {
            throw DataError.OUTPUT_MISMATCH.at(
                    data,
                    "the partition " + JavaConverters.mapAsJavaMap(partition.spec()) + " of " + data.address()
                            + " has another file format than the table",
                    "drop that partition with ALTER TABLE, and write all its rows again");
        }
    }

    /** Files that are written to, or deleted from, a shared location would change a second partition. */
    private void rejectOverlaps(Data data, Path root, List<CatalogTablePartition> retained) throws IOException {
        Map<Path, String> writtenLocations = new HashMap<>();
        for (Map.Entry<String, Path> entry : locations.entrySet()) {
            String other = writtenLocations.put(entry.getValue(), entry.getKey());
            if (other != null || Locations.holds(entry.getValue(), root)) {
                throwOverlap(data, entry.getKey(), other == null ? "the table" : "the partition " + other);
            }
        }
        for (Map.Entry<String, Path> entry : locations.entrySet()) {
            rejectAncestors(data, entry.getValue().getParent(), entry.getKey(), writtenLocations);
        }
        Map<Path, String> retainedLocations = new HashMap<>();
        for (CatalogTablePartition partition : retained) {
            Path location = resolveLocation(root, partition);
            String spec = JavaConverters.mapAsJavaMap(partition.spec()).toString();
            retainedLocations.put(location, spec);
            rejectAncestors(data, location, spec, writtenLocations);
        }
        for (Map.Entry<String, Path> entry : locations.entrySet()) {
            rejectAncestors(data, entry.getValue(), entry.getKey(), retainedLocations);
        }
    }

    private static void rejectAncestors(Data data, Path location, String partition, Map<Path, String> others) {
        for (Path ancestor = location; ancestor != null; ancestor = ancestor.getParent()) {
            String other = others.get(ancestor);
            if (other != null) {
                throwOverlap(data, partition, "the partition " + other);
            }
        }
    }

    private static void throwOverlap(Data data, String partition, String other) {
        throw DataError.UNSAFE_OUTPUT.at(
                data,
                "the location of the partition " + partition + " of " + data.address() + " overlaps that of " + other,
                "give each partition a directory of its own, with ALTER TABLE ... PARTITION ... SET LOCATION");
    }
}
