id: hw2
reference: hw2.py
parts:
  - id: repeated
    function: repeated
    statement: Return a list of the words that occur more than once.
    points: 8
    inputs: {words: {type: list, of: {type: str, alphabet: a-c, length: {min: 1, max: 2}}}}
    cases: [{name: one repeat, args: {words: [a, b, a]}}]
  - id: cost
    written: How does the running time grow with the number of words?
    points: 2
