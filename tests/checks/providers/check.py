"""Checks every set's definitions against the providers' rules, their SDKs and sampled calls."""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import rules
import sdks
from excuse import is_valid, unexcused
from model import CLAUDE, Object, Offer, forces_nulls, offers
from sample import Sampler

# Of the six choices that the probe asks for, how many each provider can express.
CHOICES = {"anthropic": 4, "bedrock": 3, "ollama": 0, "mcp": 0}
TRIES_PER_SAMPLE = 8


class Probe:
    """The Rust program, which prints a directory's definitions and then judges calls."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout

    def read(self) -> Any:
        line = self.output.readline()
        if not line:
            raise EOFError("the probe stopped")
        return json.loads(line)

    def refusal(self, name: str, call: Object, *, null_is_absent: bool) -> Any:
        print(json.dumps([name, json.dumps(call), null_is_absent]), file=self.input, flush=True)
        return self.read()


class Check:
    def __init__(self, samples: int) -> None:
        self.samples = samples
        self.counts: Counter[tuple[str, str]] = Counter()
        self.valid_schemas: set[str] = set()
        # Several providers often get the same definition, whose calls are sampled once a set.
        self.verdicts: dict[str, Counter[str]] = {}

    def toolset(self, probe: Probe) -> Iterator[str]:
        report = probe.read()
        self.verdicts.clear()
        for request in report["requests"]:
            label = request["provider"] + " strict" * request["strict"]
            for fault in self.request(probe, report["schemas"], request, label):
                yield f"{label}: {fault}"

    def request(self, probe: Probe, schemas: Object, request: Object, label: str) -> Iterator[str]:
        if "error" in request:
            yield request["error"]
            return
        provider, offered = request["provider"], offers(request["provider"], request["tools"])
        names = {tool["wire_name"]: tool["name"] for tool in request["offered"]}
        if [names.get(offer.name) for offer in offered] != sorted(schemas):
            yield "the tools offered are not the set's, in order"
            return
        yield from rules.request_faults(provider, offered)
        yield from sdks.faults(provider, request["tools"], request["choices"])
        if len(request["choices"]) < CHOICES.get(provider, 6):
            yield "a tool choice is missing"
        for offer, tool in zip(offered, request["offered"], strict=True):
            self.counts[label, "tools"] += 1
            self.counts[label, "strict"] += offer.strict
            self.counts[label, "aliased"] += offer.name != tool["name"]
            if request["strict"] and offer.strict == bool(tool["why_not_strict"]):
                yield f"{offer.name}: strict is {offer.strict}, for the reason {tool['why_not_strict']}"
            found = [*self.metaschema(offer.schema)] if provider in CLAUDE else []
            # A tool that could not be strict is sampled in the other request.
            if offer.strict == request["strict"] and not found:
                name = tool["name"]
                key = json.dumps([name, offer.schema, offer.description, forces_nulls(offer)])
                if key not in self.verdicts:
                    self.verdicts[key] = Counter()
                    found += self.calls(probe, offer, name, schemas[name], self.verdicts[key])
                self.counts.update({(label, kind): n for kind, n in self.verdicts[key].items()})
            yield from (f"{offer.name}: {fault}" for fault in found[:1])

    def metaschema(self, schema: Object) -> Iterator[str]:
        if (text := json.dumps(schema)) not in self.valid_schemas:
            found = [*rules.metaschema_faults(schema)]
            self.valid_schemas.update([] if found else [text])
            yield from found

    def calls(
        self, probe: Probe, offer: Offer, name: str, schema: Object, verdicts: Counter[str]
    ) -> Iterator[str]:
        sampler = Sampler(offer.schema, seed=name)
        calls: dict[str, Object] = {}
        for attempt in range(self.samples * TRIES_PER_SAMPLE):
            if attempt >= self.samples and calls:
                break
            call = sampler.call()
            if (text := json.dumps(call)) not in calls and is_valid(offer.schema, call):
                calls[text] = call
        if not calls and offer.strict:
            yield "no valid call was found"
        for text, call in calls.items():
            refusal = probe.refusal(name, call, null_is_absent=forces_nulls(offer))
            verdicts["excused" if refusal else "accepted"] += 1
            if refusal and (reason := unexcused(offer, schema, call)):
                yield f"{text[:600]} is refused, and {reason}\n    {refusal[:400]}"

    def table(self) -> str:
        columns = ["tools", "strict", "aliased", "accepted", "excused"]
        lines = [" " * 24 + "".join(f"{column:>10}" for column in columns)]
        for label in dict.fromkeys(label for label, _ in self.counts):
            lines.append(f"{label:24}" + "".join(f"{self.counts[label, c]:10}" for c in columns))
        return "\n".join(lines)


def toolsets(corpus: Path | None) -> Iterator[tuple[str, list[str]]]:
    """Each set's name, and the probe's arguments for it."""
    yield "own", [str(Path(__file__).parent / "schemas")]
    if corpus:
        for name, listed in json.loads((corpus / "sets.json").read_text()).items():
            yield name, [str(corpus / "tools" / name), *listed["exclude"]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", help="a folder with sets.json and tools/")
    parser.add_argument("--probe", type=Path, required=True)
    parser.add_argument("--only", default="", help="a regular expression that picks sets")
    parser.add_argument("--samples", type=int, default=8, help="calls for each definition")
    options = parser.parse_args()

    check, faults = Check(options.samples), 0
    chosen = [each for each in toolsets(options.corpus) if re.search(options.only, each[0])]
    for name, arguments in chosen:
        command, pipe = [options.probe, *arguments], subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as process:
            try:
                found = list(check.toolset(Probe(process)))
            except EOFError as error:
                found = [str(error)]
        faults += len(found)
        for fault in found:
            print(f"{name}: {fault}", flush=True)
    print(check.table())
    print(f"{len(chosen)} sets, {faults} faults")
    return 1 if faults or not chosen else 0


if __name__ == "__main__":
    sys.exit(main())
