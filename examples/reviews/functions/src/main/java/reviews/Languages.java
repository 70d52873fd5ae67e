package reviews;

import com.optimaize.langdetect.LanguageDetector;
import com.optimaize.langdetect.LanguageDetectorBuilder;
import com.optimaize.langdetect.ngram.NgramExtractors;
import com.optimaize.langdetect.profiles.LanguageProfileReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;

public final class Languages {
    private static final int FEWEST_CHARACTERS = 20;

    /** It reads 71 profiles, once in each executor. */
    private static final LanguageDetector DETECTOR = load();

    private Languages() {}

    /** The code of the likeliest language, such as "de"; nothing if the text is too short to tell. */
    public static Optional<String> detect(String text) {
        if (text.strip().length() < FEWEST_CHARACTERS) {
            return Optional.empty();
        }
        return DETECTOR.getProbabilities(text).stream()
                .findFirst()
                .map(likeliest -> likeliest.getLocale().getLanguage());
    }

    private static LanguageDetector load() {
        try {
            return LanguageDetectorBuilder.create(NgramExtractors.standard())
                    .withProfiles(new LanguageProfileReader().readAllBuiltIn())
                    .build();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
