"""The string that says how a score was made. Two scores can be compared when theirs are equal."""

from importlib.metadata import PackageNotFoundError, version


def signature(*parts: str) -> str:
    try:
        release = version("paraform")
    except PackageNotFoundError:  # run from a source tree
        release = "unknown"
    return "|".join([f"paraform:{release}", "case:lower", "tok:penn", *parts])
