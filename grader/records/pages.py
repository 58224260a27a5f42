"""How a page that we wrote is known."""

MARK = '<meta name="generator" content="grade">'
# The page of `grade similar` has this too.
SIMILAR_MARK = '<meta name="grade-page" content="similar">'
