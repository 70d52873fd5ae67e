package dev.stoker.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @Test
    void aSecretIsMaskedAsJsonAndUrlsSpellIt() {
        Secrets secrets = new Secrets(List.of("p\"ä ss&1\n", ""));
        assertThat(secrets.mask("a p\"ä ss&1 b {\"k\":\"p\\\"ä ss&1\"} ?k=p%22%C3%A4+ss%261"))
                .isEqualTo("a *** b {\"k\":\"***\"} ?k=***");
    }

    @Test
    void aMessageThatWasCutInsideASecretShowsNoneOfIt() {
        Diagnostic cut =
                Diagnostic.of(null, "cannot log in with hunter-two-th...").note("or hunt..., says the hunter");
        Diagnostic masked = new Secrets(List.of("hunter-two-three")).mask(cut);
        assertThat(masked.message()).isEqualTo("cannot log in with ***...");
        assertThat(masked.notes()).containsExactly("or ***..., says the hunter");
    }

    /** In {@code text}, brackets enclose what must be masked. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Python quote       | app:[hunter2/X%20q%2B~%27%22%C3%A9%F0%9F%94%91]@db
            Python quote_plus  | app:[hunter2%2FX+q%2B~%27%22%C3%A9%F0%9F%94%91]@db
            lower-case percent | [hunter2%2fX+q%2b%7e'%22%c3%a9%f0%9f%94%91]
            encoded twice      | [hunter2%252FX%2520q%252B~%2527%2522%25C3%25A9%25F0%259F%2594%2591]
            Python json.dumps  | "[hunter2/X q+~'\\"\\u00e9\\ud83d\\udd11]"
            JSON inside JSON   | \\"[hunter2\\\\\\/X q+~\\\\u0027\\\\\\"\\\\u00E9🔑]\\"
            Python bytes       | b'[hunter2/X q+~\\'"\\xc3\\xa9\\xf0\\x9f\\x94\\x91]'
            XML                | <a b="[hunter2/X q+~&apos;&quot;&#233;&#x1f511;]"/>
            SQL literal        | '[hunter2/X q+~''"é🔑]'
            Base64             | Basic YXBwOm[h1bnRlcjIvWCBxK34nIsOp8J+Uk]Q==
            end truncated      | (value = [hunter2/X]..., [hunt]… hun...
            cut in an escape   | [hunter2%2]...
            middle truncated   | '[hunter]...[q+~'"é🔑]'
            both ends cut      | ...[ter2/X]... ter2/X
            """)
    void maskHidesEachEncodingInTextAndInStreamOfSingleBytes(String encoding, String text) throws IOException {
        Secrets secrets = new Secrets(List.of("hunter2/X q+~'\"é🔑"));
        String input = text.replaceAll("[\\[\\]]", "");
        String expected = text.replaceAll("\\[.*?]", Secrets.MASK);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (OutputStream masking = secrets.mask(out)) {
            for (byte value : input.getBytes(UTF_8)) {
                masking.write(value);
            }
        }

        assertThat(secrets.mask(input)).as(encoding).isEqualTo(expected);
        assertThat(out.toString(UTF_8)).as(encoding).isEqualTo(expected);
    }

    @Test
    void overlappingSecretsShowNoPartOfEither() {
        assertThat(new Secrets(List.of("abcd", "cdef")).mask("-abcdef-")).isEqualTo("-***-");
    }

    @Test
    void aStreamPassesOnAtOnceWhatCannotBeASecret() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new Secrets(List.of("hunter2")).mask(out).write("row 1\nhun".getBytes(UTF_8));
        assertThat(out.toString(UTF_8)).isEqualTo("row 1\n");
    }

    @Property(seed = "1")
    void howAStreamIsCutMakesNoDifference(
            @ForAll @Size(min = 1, max = 3) List<@Chars({'a', 'b', 'é'}) @StringLength(min = 1, max = 6) String> values,
            @ForAll @Chars({'a', 'b', 'é', '-'}) @StringLength(max = 40) String text,
            @ForAll @IntRange(min = 1, max = 7) int piece)
            throws IOException {
        Secrets secrets = new Secrets(values);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        byte[] bytes = text.getBytes(UTF_8);
        try (OutputStream masking = secrets.mask(out)) {
            for (int at = 0; at < bytes.length; at += piece) {
                masking.write(bytes, at, Math.min(piece, bytes.length - at));
            }
        }
        assertThat(out.toString(UTF_8)).isEqualTo(secrets.mask(text)).doesNotContain(values);
    }
}
