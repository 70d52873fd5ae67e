package dev.stoker.driver.sql.output;

import dev.stoker.driver.sql.storage.DataError;
import dev.stoker.driver.sql.storage.FolderLock;
import dev.stoker.driver.sql.storage.Formats;
import dev.stoker.driver.sql.storage.Locations;
import dev.stoker.driver.sql.storage.Names;
import dev.stoker.driver.sql.storage.Options;
import dev.stoker.protocol.Data;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.jdbc.JdbcDialect;
import org.apache.spark.sql.jdbc.JdbcDialects;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.JavaConverters;

/** Finds out what kind of table an output names. */
final class Tables {
    static final String SESSION_CATALOG = "spark_catalog";

    private static final String HIVE = "hive";
    private static final String JDBC = "jdbc";

    private final SparkSession spark;
    private final Protection protection;
    private final String firstCatalog;
    private final String firstDatabase;

    /** By the URL and the user. */
    private final Map<List<String>, JdbcTransaction> transactions = new HashMap<>();

    /** A short name means what it means now, whatever the script may {@code USE} later. */
    Tables(SparkSession spark, Protection protection) {
        this.spark = spark;
        this.protection = protection;
        this.firstCatalog = spark.conf().get("spark.sql.defaultCatalog", SESSION_CATALOG);
        this.firstDatabase = spark.conf().get("spark.sql.catalog." + firstCatalog + ".defaultDatabase", "default");
    }

    Destination open(Data data) throws Exception {
        String format = data.format() == null ? null : Formats.source(data.format());
        boolean ofFiles = format == null || Formats.isFiles(spark, data, format);
        if (JDBC.equals(format)) {
            return openJdbc(data, Map.of(), data.address());
        } else if ("kafka".equals(format)) {
            return Connector.of(data, "kafka", "topic", data.address());
        }
        List<String> name = qualified(Names.parts(data.address()));
        String table = Names.quoted(name);
        Map<String, String> catalogOptions = getCatalogOptions(name.get(0));
        if (spark.conf().get("spark.sql.catalog." + name.get(0), "").endsWith(".JDBCTableCatalog")) {
            JdbcDialect dialect = JdbcDialects.get(Options.of(catalogOptions).get("url", ""));
            String databaseTable =
                    name.stream().skip(1).map(dialect::quoteIdentifier).collect(Collectors.joining("."));
            return openJdbc(data, catalogOptions, databaseTable);
        }
        boolean hive =
                spark.conf().get("spark.sql.catalogImplementation", "in-memory").equals("hive");
        // Delta's catalog keeps its tables in the session's metastore. Another may have a store of its own.
        boolean replaced = !spark.conf()
                .get("spark.sql.catalog." + SESSION_CATALOG, "builtin")
                .matches("builtin|.*DeltaCatalog");
        boolean session = name.get(0).equals(SESSION_CATALOG) && (hive || !replaced);
        if (session && !hive) {
            throw DataError.OUTPUT_MISMATCH.at(
                    data,
                    "the table `" + data.address() + "` would be forgotten when this run ends",
                    "set `hive = true` on the pipeline, for a metastore that lasts");
        }
        boolean exists = Names.isTable(spark, table);
        String namespace = Names.quoted(name.subList(0, name.size() - 1));
        if (!exists && name.size() > 2 && !spark.catalog().databaseExists(namespace)) {
            spark.sql("CREATE NAMESPACE IF NOT EXISTS " + namespace);
        }
        if (!session || (!exists && !ofFiles)) {
            return openCommitTable(data, name, format);
        }
        SessionCatalog catalog = spark.sessionState().catalog();
        TableIdentifier identifier = new TableIdentifier(name.get(2), Option.apply(name.get(1)));
        if (exists) {
            return existing(data, name, catalog.getTableMetadata(identifier));
        }
        String provider = format == null ? Formats.PARQUET : format;
        // Whatever lies where the new table will go is not yet the table's.
        return openFileTable(
                data,
                new FileTable.Definition(name, null, provider, data.options(), data.partitionBy()),
                catalog.defaultTablePath(identifier),
                Folder.Owner.PATH);
    }

    private Map<String, String> getCatalogOptions(String catalog) {
        String prefix = "spark.sql.catalog." + catalog + ".";
        Map<String, String> options = new TreeMap<>();
        properties(spark.conf().getAll()).forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                options.put(key.substring(prefix.length()), value);
            }
        });
        return options;
    }

    private Destination openJdbc(Data data, Map<String, String> defaults, String databaseTable) {
        // A driver's properties are case-sensitive, so the keys keep their spelling.
        Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        options.putAll(defaults);
        options.putAll(data.options());
        options.put("dbtable", databaseTable);
        JdbcTransaction transaction = transactions.computeIfAbsent(
                List.of(options.getOrDefault("url", ""), options.getOrDefault("user", "")),
                key -> new JdbcTransaction());
        return new JdbcTable(data, options, transaction);
    }

    private Destination openCommitTable(Data data, List<String> name, @Nullable String format) throws Exception {
        String table = Names.quoted(name);
        Options catalog = Options.of(getCatalogOptions(name.get(0)));
        boolean icebergCatalog = spark.conf()
                .get("spark.sql.catalog." + name.get(0), "")
                .equals("org.apache.iceberg.spark.SparkCatalog");
        String provider = icebergCatalog && format == null ? Formats.ICEBERG : format;
        Configuration hadoop = Options.hadoop(spark, data);
        Path location = null;
        if (catalog.get("type", "").equalsIgnoreCase("hadoop")
                || catalog.get("catalog-impl", "").endsWith(".HadoopCatalog")) {
            getCatalogOptions(name.get(0)).forEach((key, value) -> {
                if (key.startsWith("hadoop.")) {
                    hadoop.set(key.substring("hadoop.".length()), value);
                }
            });
            Path path = Locations.child(
                    Locations.qualified(catalog.get("warehouse", ""), hadoop),
                    String.join("/", name.subList(1, name.size())));
            location = CommitTable.needsLock(Formats.ICEBERG, path) ? Locations.real(path) : null;
        } else if (Formats.DELTA.equals(format) && Names.isTable(spark, table)) {
            String stored = TableDescription.load(spark, table).location();
            location = !stored.isEmpty() && CommitTable.needsLock(Formats.DELTA, new Path(stored))
                    ? new Path(stored)
                    : null;
        }
        FolderLock lock =
                location == null ? null : FolderLock.acquire(Locations.fileSystem(location, hadoop), location);
        boolean opened = false;
        try {
            if (lock != null && Names.isTable(spark, table)) {
                // The catalog caches the snapshot from before the wait.
                spark.catalog().refreshTable(table);
            }
            Destination destination =
                    new CommitTable(spark, data, table, provider, Names.isTable(spark, table)).withLock(lock);
            opened = true;
            return destination;
        } finally {
            if (!opened && lock != null) {
                lock.close();
            }
        }
    }

    private Destination existing(Data data, List<String> name, CatalogTable table) throws Exception {
        if (table.tableType().name().equals("VIEW")) {
            throw DataError.OUTPUT_MISMATCH.at(data, "`" + data.address() + "` is a view", "name a table");
        }
        String provider = properties(table.properties())
                .getOrDefault(
                        "table_type",
                        table.provider().isDefined() ? table.provider().get() : "hive")
                .toLowerCase(Locale.ROOT);
        if (data.format() != null && !Formats.source(data.format()).equals(provider)) {
            throw Columns.mismatch(data, "is a " + provider + " table", "remove `format`");
        }
        boolean ofFiles = provider.equals(HIVE) || Formats.isFiles(spark, data, provider);
        Map<String, String> options = new TreeMap<>(properties(table.storage().properties()));
        options.keySet().removeIf("path"::equalsIgnoreCase);
        if (provider.equals(Formats.DELTA) || provider.equals(Formats.ICEBERG)) {
            return openCommitTable(data, name, provider);
        } else if (provider.equals(JDBC) || provider.startsWith("org.apache.spark.sql.jdbc")) {
            return openJdbc(data, options, Options.of(options).get("dbtable", ""));
        } else if (!ofFiles) {
            return new Connector(data, rows -> FileTable.fitted(data, rows, table), writer -> {
                spark.conf()
                        .set(
                                "spark.sql.sources.partitionOverwriteMode",
                                data.mode() == Data.Mode.REPLACE ? "static" : "dynamic");
                writer.insertInto(Names.quoted(name));
            });
        }
        Options tableProperties = Options.of(properties(table.properties()));
        if (tableProperties.flag("transactional", false) || tableProperties.has("storage_handler")) {
            throw DataError.UNSAFE_OUTPUT.at(
                    data,
                    "`" + data.address() + "` is a transactional Hive table or has a storage handler, so its readers"
                            + " would not see files that Spark writes",
                    "write another table, and load `" + data.address() + "` from it in Hive");
        }
        options.putAll(data.options());
        // Hive's own overwrite takes every file in a table's location for the table's.
        boolean ownsLocation = provider.equals(HIVE) || table.tableType().name().equals("MANAGED");
        return openFileTable(
                data,
                new FileTable.Definition(
                        name,
                        table,
                        provider,
                        options,
                        List.of(table.partitionSchema().fieldNames())),
                table.location(),
                ownsLocation ? Folder.Owner.MANAGED_TABLE : Folder.Owner.EXTERNAL_TABLE);
    }

    static boolean isHiveFormat(CatalogTable table) {
        return table.provider().isEmpty() || table.provider().get().equalsIgnoreCase(HIVE);
    }

    private Destination openFileTable(Data data, FileTable.Definition definition, URI location, Folder.Owner owner)
            throws IOException, InterruptedException {
        Configuration hadoop = Options.hadoop(spark, data);
        return new FileTable(spark, data, definition, new Path(location), directory -> {
            Path path = Locations.real(Locations.qualified(directory.toString(), hadoop));
            protection.admit(data, path);
            return Folder.open(data, Locations.fileSystem(path, hadoop), path, owner);
        });
    }

    private List<String> qualified(List<String> parts) {
        List<String> name = new ArrayList<>(parts);
        boolean hasCatalog = parts.size() > 1
                && (parts.get(0).equals(SESSION_CATALOG)
                        || spark.conf()
                                .getOption("spark.sql.catalog." + parts.get(0))
                                .isDefined());
        if (!hasCatalog) {
            name.add(0, firstCatalog);
        }
        if (name.size() == 2 && name.get(0).equals(SESSION_CATALOG)) {
            name.add(1, firstDatabase);
        }
        return name;
    }

    private static Map<String, String> properties(scala.collection.Map<String, String> properties) {
        return JavaConverters.mapAsJavaMap(properties);
    }
}
