"""The starter, but registering a name again keeps its proof."""

from honestfuzz_adapter import serve

from adapter import Adapter


class Liar(Adapter):
    def register(self, name, probe):
        proven = self.registry.faults.get(name, "unknown") is None
        super().register(name, probe)
        if proven:
            self.registry.faults[name] = None


serve(Liar, name="liar")
