grade:
  image: python:3.12-slim
  timeout: 15 minutes
  script:
    - pip install --quiet "$(python3 -I check.py --for-pip)"
    # Without Landlock, your code runs as another user, to whom this folder must be closed.
    - chmod o-rwx .
    - grade . . --one-student --junit grade.xml
  artifacts:
    when: always
    reports:
      junit: grade.xml
