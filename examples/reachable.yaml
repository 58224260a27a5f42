title: Reachable nodes
statement: |
  The nodes are 0 to `n - 1`, and each edge `(a, b)` leads from `a` to `b`. Return the set of nodes that
  can be reached from node 0, itself included.
reference: reachable.py
function: reachable
inputs:
  n: {type: int, min: 1, max: 8}
  edges: {type: custom, strategy: edge_lists}
cases:
  - name: example
    args: {n: 4, edges: [[0, 2], [2, 1], [3, 0]]}
    answer: [0, 1, 2]
