package dev.stoker.adopt;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells what must stay out of a manifest, which is committed, and out of messages. */
final class Credentials {
    private static final Pattern NAME = Pattern.compile(
            "secret|passw(?:or)?d|passphrase|token(?!i[sz])|credential|authorization|connection.?string|jaas\\.config"
                    + "|(?:access|account|api|private|encryption|license|storage|shared|auth|app).?key|user\\.info"
                    + "|(?:^|[._-])(?:sas|pwd|pass|pw|pat)(?:$|[._-])|^(?-i:[A-Z_]+_KEY)$",
            Pattern.CASE_INSENSITIVE);

    /** A setting that says where or how a credential is kept. */
    private static final Pattern ABOUT = Pattern.compile(
            "(?:provider|class|impl|enabled|type|file|path|dir|endpoint|interval|ratio|regex|scope|pullSecrets)$"
                    + "|^spark\\.kubernetes\\.(?:driver|executor)\\.secret|APPLICATION_CREDENTIALS$",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern LOGIN = Pattern.compile(
            "://[^\\s/:@]{0,200}+:(?!\\d++/)[^\\s@]{1,500}+@|https?://[^\\s/@]{1,500}+@|jdbc:oracle:\\w++:[^\\s/@]++/[^\\s@]++@"
                    + "|[?&;](?:sig|signature|key|X-Amz-Signature)=|PRIVATE KEY-----|\\bBearer\\s",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern PAIR =
            Pattern.compile("(?<![\\w.-])([\\w.-]++)[\"']?+\\s?+(?:=|:(?=\\s?+[\"']|[^\\s{}]{1,200}+}))");

    private Credentials() {}

    /** Whether a setting, variable or option of this name holds one. */
    static boolean isName(String name) {
        return NAME.matcher(name).find() && !ABOUT.matcher(name).find() && !name.equals("PWD");
    }

    /** Whether one is inside this text, as in an address or in {@code password=...}. */
    static boolean isIn(String value) {
        for (Matcher pair = PAIR.matcher(value); pair.find(); ) {
            if (isName(pair.group(1).replaceFirst("^-D", ""))) {
                return true;
            }
        }
        return LOGIN.matcher(value).find();
    }

    static boolean isOne(String name, String value) {
        return isIn(value) || (isName(name) && !value.matches("(?i)true|false|"));
    }

    /** An address without its login and its query. */
    static String without(String address) {
        return address.strip().replaceFirst("//.*@", "//").replaceFirst("[?#].*", "");
    }
}
