"""The names in the instructor's text, and whether students are asked to make each or are told that they have it."""

import re

_CODE = re.compile(r"`+([^`]+)`+|<code>(.*?)</code>|(\b\w+_\w+|\b\w+(?=\())")
_ASKING = (
    "write|implement|define|complete|fill|create|build|make|compute|calculate|find|work out|store|assign|save|set|put"
    "|called|named|let"
)
_GIVING = "use|uses|using|call|calls|given|provided?|we|from|with|of|on|for|by|has|have|holds?|is|are|below|above"
_CUE = re.compile(rf"\b(?:({_ASKING})|{_GIVING})\b", re.IGNORECASE)
# "Store the number of rides in `counts`" asks for it, whatever comes between.
_INTO = re.compile(
    r"\b(store|assign|save|put|compute|collect|keep)\b[^.]*\b(in|into|to|as)( an?| the)?( \w+)? *$", re.I
)
_POINTS_AHEAD = re.compile(r"\b(given|provided|start(ing)? (from|with|at))( the)?( \w+)? *$", re.IGNORECASE)
_POINTS_BACK = re.compile(
    r"[ ,(]*((which )?(is|are) )?((defined )?(below|above)|given(?! by)|provided|\w+ for you)\b", re.IGNORECASE
)
_SENTENCE_END = re.compile(r"[.!?:]\s|\n\n")


class Mentions:
    def __init__(self, texts: list[str]) -> None:
        self.asked: set[str] = set()
        self.all: set[str] = set()
        # Spoken of as there already, as in "the mean of `x`"; and said to be, as in "`x` below".
        self.presumed: set[str] = set()
        self.pointed_at: set[str] = set()
        for text in texts:
            for found in _CODE.finditer(text):
                names = re.findall(r"(?<![\w.])[^\W\d]\w*", found[found.lastindex or 0])
                self.all.update(names)
                before = _SENTENCE_END.split(text[max(0, found.start() - 300) : found.start()])[-1]
                if _asks(before):
                    self.asked.update(names[:1])
                elif _POINTS_AHEAD.search(before) or _POINTS_BACK.match(text, found.end()):
                    self.pointed_at.update(names[:1])
                elif _CUE.search(before):
                    self.presumed.update(names[:1])

    @property
    def offered(self) -> set[str]:
        return {name for name in self.all - self.asked if not name.startswith("_")}


def _asks(before: str) -> bool:
    """Going by the words of a sentence that lead up to a name."""
    if re.search(r"\bwe\b", before, re.IGNORECASE):
        return False
    cues = _CUE.findall(before)
    return bool(_INTO.search(before) or (cues and cues[-1]))
