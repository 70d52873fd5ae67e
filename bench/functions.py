"""JVM functions through PySpark, beside UDFs. Usage: functions.py [numeric|string|language]..."""

import json

import harness
from harness import report, stoker
from running import JOBS

EXAMPLE = harness.CHECKOUT / "examples" / "reviews"
MANIFEST = f"""
[project]
name = "bench"
runtime = "{harness.SPARK}"
[dependencies]
detector = {{ maven = "com.optimaize.languagedetector:language-detector:0.6" }}
langdetect = {{ pypi = "langdetect==1.0.9" }}
pandas = {{ pypi = "pandas<3" }}
pyarrow = {{ pypi = "pyarrow<18" }}
[functions]
score = "Kit#score"
tidy = "Kit#tidy"
detect_language = "reviews.Languages#detect"
[pipelines.job]
language = "python"
main = "functions.py"
args = ["{{params.kind}}"]
params = {{ kind = "" }}
"""
KIT = """
public class Kit {
    public static double score(double price, long count) { return price * count * 1.19 + 0.5; }
    public static String tidy(String text) { return text.strip().toLowerCase(java.util.Locale.ROOT).replace(' ', '-'); }
    public static class Tidy implements org.apache.spark.sql.api.java.UDF1<String, String> {
        public String call(String text) { return tidy(text); }
    }
}
"""


def compare(kind: str, work: str, targets: dict[str, str]) -> dict[str, float]:
    languages = "functions/src/main/java/reviews/Languages.java"
    files = {
        "stoker.toml": MANIFEST,
        "functions/src/main/java/Kit.java": KIT,
        languages: (EXAMPLE / languages).read_text(),
        "reviews.csv": (EXAMPLE / "data" / "reviews.csv").read_text(),
        "pipelines/job/functions.py": (JOBS / "functions.py").read_text(),
    }
    with harness.project("functions", files) as folder:
        figures: dict[str, float] = json.loads(stoker(folder, "run", "--param", f"kind={kind}"))
    for peer, target in targets.items():
        report(work, figures["stoker"], peer, figures[peer], target)
    return figures


def numeric() -> None:
    compare("numeric", "Numeric", {"Python UDF": "15x", "pandas UDF": "5x", "Arrow UDF": "5x", "built-in": "0.9x"})


def string() -> None:
    compare("string", "String", {"Python UDF": "6x", "pandas UDF": "3x", "registerJavaFunction": "1x"})


def language() -> None:
    figures = compare("language", "Language detection", {"langdetect": "10x"})
    print(f"They agree on {figures['agreement']:.1%} of {figures['rows']:.0f} rows.")


if __name__ == "__main__":
    harness.main({"numeric": numeric, "string": string, "language": language})
