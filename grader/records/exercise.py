from pathlib import Path

from msgspec import Struct

from grader.records.helper import Helper
from grader.records.suite import Suite


class Exercise(Struct, frozen=True):
    """A suite and where it came from. One from a kit has no spec, and so no oracle."""

    suite: Suite
    suite_hash: str
    spec: Path | None
    # The hash of each file behind it, by absolute path.
    sources: dict[str, str]
    # The real paths of those files, which student code must not be able to read.
    secrets: list[str]
    # How many inputs were left out of the suite, by reason.
    dropped: dict[str, int] = {}
    # What a worker needs in order to search for more inputs; nothing if it is not to.
    search_space: bytes = b""
    # The modules of the input types that it names.
    input_modules: list[str] = []
    # A valid input on which the reference raises, as text, if one is known.
    failing_input: str = ""
    # The reference's solution with what it uses, from which an edit may borrow.
    solution_source: str = ""
    # For a part that later ones may use.
    helper: Helper | None = None
    # False for a part that is graded only because a later one, which was asked for, may use it.
    is_wanted: bool = True

    @property
    def version(self) -> tuple[str, ...]:
        """Changes with anything that could change a result. The reference also checks and shrinks, so it counts."""
        return self.suite_hash, *sorted(self.sources.values())
