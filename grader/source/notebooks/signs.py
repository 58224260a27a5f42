"""Tells a plain script from one that may need the rest of this package, which is slow to import."""

# The start of a magic or shell line, and what marks cells or calls magics in each kind of export.
_SIGNS = (
    b"\n!",
    b"\n%",
    b"\r!",
    b"\r%",
    b"In[",
    b"In [",
    b"%%",
    b"<codecell>",
    b"get_ipython",
    b"by Colab",
    b"IPython magic",
)


def may_be_ipython(data: bytes, cells: dict[str, str] | None) -> bool:
    text = b"\n" + data.removeprefix(b"\xef\xbb\xbf")
    return cells is not None or any(sign in text for sign in _SIGNS)
