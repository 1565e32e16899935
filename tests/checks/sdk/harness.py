"""Runs a program of examples/handlers, and compares what it prints."""

import json
import subprocess

from responses import Object


def expect(actual: object, wanted: object) -> None:
    if actual != wanted:
        raise AssertionError(f"got {actual}, wanted {wanted}")


def replay(command: list[str], lines: list[Object]) -> list[Object]:
    text = "\n".join(json.dumps(line) for line in lines)
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]
