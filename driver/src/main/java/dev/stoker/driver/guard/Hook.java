package dev.stoker.driver.guard;

import java.util.regex.Pattern;

/** The methods of Hadoop and Spark that report to the guard before they act. */
public enum Hook {
    /** A file system is made, and its class may be a new one. */
    FILE_SYSTEM("<init>"),
    OPEN("open|openFileWithOptions"),
    MAKE_FOLDER("mkdirs?|primitiveMkdir"),
    DELETE("delete|createBulkDelete"),
    RENAME("rename|renameInternal"),
    WRITE("create(NonRecursive|Internal|File|Symlink|MultipartUploader)?|primitiveCreate|append(File)?|truncate|concat"
            + "|copyFromLocalFile|set(Permission|Owner|Times|Replication|Acl|XAttr|StoragePolicy|Quota)"
            + "|(modify|remove)\\w*(Acl|AclEntries|XAttr)|(create|rename|delete)Snapshot"),
    CONTEXT("createSparkEnv"),
    SESSION("buildCheckRules"),
    CATALOG("(create|drop|alter|rename|load)[A-Z]\\w*"),
    RDD_SAVE("saveAs(NewAPI)?HadoopDataset"),
    /** Spark 4 runs a procedure while it analyses the statement, before any check. */
    PROCEDURE("(.*\\$)?invoke");

    private final Pattern methods;

    Hook(String methods) {
        this.methods = Pattern.compile(methods);
    }

    boolean covers(String method) {
        return methods.matcher(method).matches();
    }

    /** Whether it reports each path among the arguments. The others report the first argument. */
    boolean takesPaths() {
        return this == OPEN || this == MAKE_FOLDER || this == DELETE || this == RENAME || this == WRITE;
    }
}
