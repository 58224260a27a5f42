"""Finds a problem's function among a student's files, without running them."""

from grader.submissions.choosing.chooser import Chooser
from grader.submissions.choosing.chosen import Chosen
from grader.submissions.choosing.nothing import NoChoice

__all__ = ["Chooser", "Chosen", "NoChoice"]
