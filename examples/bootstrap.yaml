title: Bootstrap means
statement: |
  Make one generator, `rng = np.random.default_rng(seed)`. Then, `rounds` times, draw indices with
  `rng.integers(len(xs), size=len(xs))` and take the mean of those values of `xs`. Return the means.
reference: bootstrap.py
function: bootstrap_means
dimensions:
  N: {min: 1, max: 100}
inputs:
  xs: {type: array, shape: [N]}
  rounds: {type: count, min: 1, max: 200}
  seed: {type: int, min: 0, max: 1000000}
cases:
  - name: example
    args: {xs: [1, 5, 9], rounds: 2, seed: 42}
