"""The ways of calling a solution. The reference and a student's code are called in the same way."""

from grader.calling import driver, function, instance, program, variable
from grader.calling.base import WayOfCalling
from grader.records.suite import Instructions

# The first that applies to a problem is used.
WAYS: list[type[WayOfCalling]] = [
    driver.ThroughDriver,
    variable.Variable,
    program.AsProgram,
    instance.OnAnInstance,
    function.Directly,
]


def way_of_calling(instructions: Instructions) -> WayOfCalling:
    return next(way for way in WAYS if way.applies_to(instructions))(instructions)
