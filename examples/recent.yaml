title: Recent items
statement: |
  Write a class `Recent(capacity)`. `add(item)` makes the item the newest, moving it if it is already
  there, and forgets the oldest once there are more than `capacity`. `items()` returns a list, newest first.
starter: |
  class Recent:
      def __init__(self, capacity):
          pass

      def add(self, item):
          pass

      def items(self):
          pass
reference: recent.py
function: Recent
inputs:
  capacity: {type: int, min: 1, max: 5}
  added: {type: list, of: {type: str, alphabet: abcdef, length: 1}}
driver: add_each
cases:
  - name: example
    args: {capacity: 2, added: [a, b, a, c]}
    answer: [[a], [b, a], [a, b], [c, a]]
