"""Puts the PyPI package capability-honesty on the capability and completion surfaces."""

import sys
from pathlib import Path

# In a project of your own, `honestfuzz init python` puts the helper beside this file.
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "internal/scaffold/python"))

from honestfuzz_adapter import Check, Convention, Reply, Unsupported, serve

from capability_honesty import CapabilityRegistry, is_done, settle


class Adapter:
    def __init__(self) -> None:
        self.registry = CapabilityRegistry()

    def register(self, name: str, probe: Check | None) -> None:
        if probe is None:
            raise Unsupported("the package requires a probe")
        self.registry.register(name, probe)

    def prove(self) -> None:
        self.registry.prove_all()

    def require(self, name: str) -> Reply:
        return self.registry.require(name)

    def status(self) -> Reply:
        return self.registry.status()

    def settle(self, claim: str, artifact: str | None, evidence: Check | None) -> Reply:
        result = settle(claim, artifact=artifact, evidence=evidence)
        return {"ok": is_done(result), "state": result["state"], "reason": result.get("reason")}


if __name__ == "__main__":
    # The package documents any truthy value as a pass.
    serve(Adapter, name="capability-honesty 0.1.0", convention=Convention(is_success=bool))
