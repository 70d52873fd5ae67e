package dev.stoker.protocol.trial;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells a plain read of a database table from one that sends the user's own SQL, which may change the database. */
public final class JdbcOptions {
    private static final String IDENTIFIER = "(?:[\\p{L}\\p{N}_$#]++|\"[^\"]++\"|`[^`]++`|\\[[^]]++])";
    private static final Pattern QUALIFIED_NAME = Pattern.compile(IDENTIFIER + "(?:\\." + IDENTIFIER + ")*+");

    private static final Pattern NAME_OPTION = Pattern.compile("(?i)dbtable|partitionColumn");

    /** Options of Spark, and properties of the common drivers, whose values are never executed. */
    private static final Pattern PLAIN_OPTION = Pattern.compile(
            "driver|user(name)?|password|fetchsize|(lower|upper)bound|numpartitions|customschema|pushdown\\w+"
                    + "|prefertimestampntz|keytab|principal|path|\\w*timeout\\w*|\\w*ssl\\w*|encrypt|trust\\w+|hostnameincertificate"
                    + "|database(name)?|(current)?schema|applicationname|\\w*timezone|characterencoding|useunicode|readonly",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern URL_PROPERTY = Pattern.compile("[?;&:,(]\\s*([\\w.]+)\\s*=");

    private JdbcOptions() {}

    /** Returns the name of an option that may hold a statement; null if none does. */
    public static @Nullable String findStatementOption(Map<String, String> options) {
        for (Map.Entry<String, String> option : options.entrySet()) {
            String name = option.getKey();
            if (name.equalsIgnoreCase("url")) {
                for (Matcher property = URL_PROPERTY.matcher(option.getValue()); property.find(); ) {
                    if (!PLAIN_OPTION.matcher(property.group(1)).matches()) {
                        return name;
                    }
                }
            } else if (NAME_OPTION.matcher(name).matches()
                    ? !QUALIFIED_NAME.matcher(option.getValue().strip()).matches()
                    : !PLAIN_OPTION.matcher(name).matches()) {
                return name;
            }
        }
        return null;
    }
}
