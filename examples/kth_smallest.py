def kth_smallest(xs, k):
    if k == 0:
        raise ValueError("k counts from 1")
    return sorted(xs)[k - 1]
