"""Puts the string scorers of the PyPI package autoevals on the match surface.

Levenshtein picks the nearest candidate, and ExactMatch says whether it is the
query. Neither calls a model. The package has no least number of samples, so it
is not offered on the score surface.
"""

import sys
from pathlib import Path

# In a project of your own, `honestfuzz init python` puts the helper beside this file.
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "internal/scaffold/python"))

from honestfuzz_adapter import Reply, Unsupported, serve

from autoevals.string import Levenshtein
from autoevals.value import ExactMatch


class Adapter:
    def lookup(self, query: str, candidates: list[str]) -> Reply:
        if not candidates:
            raise Unsupported("a scorer needs something to compare with")
        nearest = max(candidates, key=lambda candidate: Levenshtein().eval(candidate, query).score or 0)
        exact = ExactMatch().eval(nearest, query).score == 1
        return {"ok": True, "match": nearest, "kind": "exact" if exact else "nearest"}


if __name__ == "__main__":
    serve(Adapter, name="autoevals 0.4.1")
