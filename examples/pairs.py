def pairs_with_sum(xs, target):
    return [(a, b) for a in xs for b in xs if a < b and a + b == target]


def in_order(solution, xs, target):
    return sorted(solution(xs, target))
