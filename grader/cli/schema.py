from argparse import ArgumentParser

from grader.spec.model import json_schema


def main(arguments: list[str]) -> int:
    about = "Print the JSON Schema of a spec, for an editor's completion."
    ArgumentParser("grade schema", description=about).parse_args(arguments)
    print(json_schema())
    return 0
