id: hw1
title: Logistic regression
reference: hw1.ipynb
dimensions: {N: {max: 50}, d: {max: 4}}
parts:
  - id: sigmoid
    function: sigmoid
    points: 2
    inputs: {z: {type: array, shape: [N], min: -30, max: 30}}
    cases: [{name: zero, args: {z: [0]}, answer: [0.5]}]
  - id: predict
    function: predict
    points: 2
    inputs: &model
      w: {type: array, shape: [d], min: -2, max: 2}
      b: {type: float, min: -2, max: 2}
      X: {type: array, shape: [N, d], min: -2, max: 2}
    cases: [{name: example, args: {w: [1, -1], b: 0.5, X: [[1, 2], [2, 0.5]]}}]
  - id: loss
    function: loss
    points: 4
    inputs: &labelled
      <<: *model
      y: {type: array, shape: [N], options: [0, 1]}
    cases: &cases
      - {name: example, args: {w: [1, -1], b: 0.5, X: [[1, 2], [2, 0.5]], y: [0, 1]}}
      - {name: one class, hidden: true, args: {w: [0.37], b: -1.21, X: [[1.93], [-0.58], [0.26]], y: [1, 1, 1]}}
  - id: gradient
    function: gradient
    points: 4
    inputs: *labelled
    outputs: [dw, db]
    cases: *cases
  - id: size
    variable: n_parameters
    points: 1
  - id: why
    written: Why does the loss stop falling?
    points: 3
