from slugify import slugify


def page_of(title: str) -> str:
    """One name for all the spellings of a page's title."""
    return slugify(title)
