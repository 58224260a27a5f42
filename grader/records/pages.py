"""How a page that we wrote is known."""

MARK = '<meta name="generator" content="grade">'
