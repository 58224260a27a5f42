def kth_smallest(xs, k):
    if k < 1:
        raise ValueError(k)
    return min(x for x in xs if sum(other <= x for other in xs) >= k)
