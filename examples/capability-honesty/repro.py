"""Shows each finding against capability-honesty by calling the package directly."""

import tempfile
from pathlib import Path

from capability_honesty import CapabilityRegistry, settle


async def async_false() -> bool:
    return False


with tempfile.TemporaryDirectory() as folder:
    artifact = Path(folder, "a.md")
    print("missing artifact:", settle("done", artifact=str(artifact))["state"])
    print("missing artifact, passing evidence:", settle("done", artifact=str(artifact), evidence=lambda: True)["state"])
    link = Path(folder, "link.md")
    link.symlink_to(artifact)
    print("dangling link:", settle("done", artifact=str(link))["state"])
    for content in ("", " ", "TODO"):
        artifact.write_text(content)
        print(f"artifact holding {content!r}:", settle("done", artifact=str(artifact))["state"])
    print("folder:", settle("done", artifact=folder)["state"])

print("async evidence of False:", settle("done", evidence=async_false)["state"])
registry = CapabilityRegistry()
registry.register("mail", async_false)
registry.prove_all()
print("async probe of False:", registry.require("mail")["state"])

broken = False


def probe() -> bool:
    if broken:
        raise SystemExit("no mail server")
    return True


registry.register("mail", probe)
registry.prove_all()
broken = True
try:
    registry.prove_all()
except SystemExit:
    print("SystemExit escapes from prove_all, and leaves the name:", registry.require("mail")["state"])
try:
    settle("done", evidence=probe)
except SystemExit:
    print("SystemExit escapes from settle")
