"""Small edits to a student's code, of the kinds that mend what students really get wrong."""
