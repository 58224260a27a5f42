id: lab1
title: Money
reference: lab1.py
points: 4
parts:
  - id: change
    program: change.py
    reference: change.py
    statement: |
      Read a number of cents. Print how many quarters, dimes, nickels and pennies make it with the fewest coins,
      a line for each, as in `quarters: 1`.
    inputs: {cents: {type: int, min: 0, max: 999}}
    cases: [{name: one of each, args: {cents: 41}}]
  - id: account
    class: Account
    statement: |
      An account opens with a balance. `withdraw` raises `ValueError`, and takes nothing, if there is too little in it.
    inputs: {opening: {type: int, min: 0, max: 100}}
    methods:
      deposit: {amount: {type: int, min: 1, max: 100}}
      withdraw: {amount: {type: int, min: 1, max: 100}}
      balance: {}
    raises: [ValueError]
    cases:
      - {name: spend, args: {opening: 5}, calls: [[withdraw, 3], [balance]]}
  - id: digits
    function: digit_sum
    statement: Return the sum of the digits of `n`, by recursion.
    forbid: [for, while, comprehension]
    require: [recursion]
    inputs: {n: {type: int, min: 0, max: 1000000}}
    cases: [{name: three digits, args: {n: 409}, answer: 13}]
