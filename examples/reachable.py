from hypothesis import strategies as st


def reachable(n, edges):
    found = {0}
    while more := {b for a, b in edges if a in found} - found:
        found |= more
    return found


def edge_lists(n):
    node = st.integers(0, n - 1)
    return st.lists(st.tuples(node, node), min_size=n - 1, max_size=2 * n)
