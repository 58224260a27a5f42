name: grade
description: Grade a Python submission against a kit or a spec
inputs:
  spec:
    description: A kit, a YAML spec or a folder of specs. A spec needs its reference, so keep it out of students' repositories.
    default: .
  submission:
    description: A .py or .ipynb file, or the student's folder
    default: .
  junit:
    description: Where to write JUnit XML, if anywhere
    default: ""
  requires:
    description: The libraries that the problems require, separated by spaces, such as pandas>=2.2
    default: ""
outputs:
  score:
    description: Points earned; empty if something could not be graded
    value: ${{ steps.grade.outputs.score }}
  max-score:
    description: Points available
    value: ${{ steps.grade.outputs.max-score }}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        REQUIRES: ${{ inputs.requires }}
      run: |
        read -r -a libraries <<< "$REQUIRES"
        python3 -I -m venv "$RUNNER_TEMP/grade"
        "$RUNNER_TEMP/grade/bin/pip" install --quiet "$GITHUB_ACTION_PATH" "${libraries[@]}"
    - id: grade
      shell: bash
      env:
        SPEC: ${{ inputs.spec }}
        SUBMISSION: ${{ inputs.submission }}
        JUNIT: ${{ inputs.junit }}
      run: |
        "$RUNNER_TEMP/grade/bin/grade" "$SPEC" "$SUBMISSION" --one-student ${JUNIT:+--junit "$JUNIT"}
