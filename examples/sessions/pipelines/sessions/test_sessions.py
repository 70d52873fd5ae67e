from pathlib import Path

from pyspark.sql import SparkSession
from sessions import main
from web.pages import page_of


def test_spellings_of_a_title_are_one_page() -> None:
    assert page_of("Café Menu") == page_of("cafe  menu!") == "cafe-menu"


def test_a_gap_ends_a_session(tmp_path: Path) -> None:
    clicks = tmp_path / "clicks.csv"
    clicks.write_text(
        "visitor,time,title\n1,2027-01-04 09:00:00,Home\n1,2027-01-04 09:10:00,Cart\n1,2027-01-04 11:00:00,Help\n"
    )
    spark = SparkSession.builder.config("spark.sql.shuffle.partitions", "2").getOrCreate()

    main(str(clicks), str(tmp_path / "sessions"), "30 minutes")

    found = spark.read.parquet(str(tmp_path / "sessions")).collect()
    assert {row.landing: row.clicks for row in found} == {"home": 2, "help": 1}
