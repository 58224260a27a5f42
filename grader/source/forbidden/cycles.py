"""Which nodes of a graph lead to each other."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar

Node = TypeVar("Node")


def components(links: Mapping[Node, set[Node]]) -> dict[Node, Node]:
    """For each node, one that stands for all those that it is in a cycle with. This is Kosaraju's method."""
    backwards: dict[Node, list[Node]] = defaultdict(list)
    for source, targets in links.items():
        for target in targets:
            backwards[target].append(source)
    group: dict[Node, Node] = {}
    for leader in reversed(_in_order_of_finishing(links)):
        waiting = [leader]
        while waiting:
            if (node := waiting.pop()) not in group:
                group[node] = leader
                waiting += backwards[node]
    return group


def _in_order_of_finishing(links: Mapping[Node, set[Node]]) -> list[Node]:
    finished, begun = [], set[Node]()
    waiting = [(node, False) for node in links]
    while waiting:
        node, is_finished = waiting.pop()
        if is_finished:
            finished.append(node)
        elif node not in begun:
            begun.add(node)
            waiting += [(node, True), *((each, False) for each in links.get(node, ()))]
    return finished
