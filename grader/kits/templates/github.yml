name: Grade
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Install the grader that came with this repository
        run: |
          python3 -I -m venv "$RUNNER_TEMP/grade"
          "$RUNNER_TEMP/grade/bin/pip" install --quiet "$(python3 -I check.py --for-pip)"
      - name: Grade
        run: |
          "$RUNNER_TEMP/grade/bin/grade" . . --one-student
