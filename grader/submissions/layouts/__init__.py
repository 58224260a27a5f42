"""The ways in which a class's files are laid out. To add a platform, add a file here and a line to DOWNLOADS."""

from grader.submissions.layouts import canvas, canvas_quiz, gradescope, moodle
from grader.submissions.layouts.common import Layout

# In the order tried. Each takes the files that it recognises, and leaves the rest to the next.
DOWNLOADS: tuple[Layout, ...] = (
    gradescope.read,
    moodle.read,
    canvas_quiz.read,
    canvas.read,
)  # fmt: skip
