"""Shows what the helper hands to an engine, and misbehaves on request. mirror.mjs is its double."""

import inspect
import os
import subprocess
import sys
import threading

from honestfuzz_adapter import Convention, Unsupported, serve

print("noise on import", flush=True)


async def call(check):
    if check is None:
        return "absent"
    try:
        value = check("an argument")
        if inspect.isawaitable(value):
            return f"later {await value}".lower()
        return "nan" if value != value else value  # noqa: PLR0124
    except Exception as error:
        return f"error {error}"
    except BaseException as error:
        return f"abort {error}"


class Mirror:
    closed = 0

    def __init__(self):
        self.probes, self.log = [], []

    def close(self):
        Mirror.closed += 1

    def register(self, name, probe):
        self.probes.append(probe)

    async def prove(self):
        return {"ok": True, "saw": [await call(probe) for probe in self.probes]}

    def require(self, name):
        return {"ok": True, "saw": name}

    def status(self):
        self.log.append(len(self.log))
        return {"ok": True, "saw": self.log}

    async def settle(self, claim, evidence):
        return {"ok": True, "saw": await call(evidence)}

    async def verify(self, checks):
        return {"ok": True, "saw": [[entry["name"], await call(entry.get("check"))] for entry in checks]}

    async def describe(self, probes, **_):
        return {"ok": True, "saw": {name: await call(probe) for name, probe in probes.items()}}

    def read(self, key):
        if key == "raise":
            raise ValueError("boom")
        if key == "abort":
            sys.exit("boom")
        if key == "unsupported":
            raise Unsupported("why")
        if key == "print":
            print("noise ✓", flush=True)
            os.write(1, b"noise\n")
            subprocess.run([sys.executable, "-c", "print('noise')"], check=True)
            return {"ok": sys.stdin.read() == ""}
        if key == "linger":
            threading.Thread(target=threading.Event().wait).start()
            return {"ok": True}
        if key == "stray":
            return self.boom()
        return {
            "closed": {"ok": True, "saw": Mirror.closed},
            "loose": {"ok": False, "reason": ValueError("why"), "saw": [{"a"}, float("nan")]},
            "unsendable": {"ok": True, "saw": object()},
        }.get(key)

    async def boom(self):
        raise ValueError("boom")


def refuse():
    raise ValueError("refused")


def broken():
    raise ValueError("boom")


options = {
    "plain": {},
    "stated": {"features": ["since"], "check_timeout_ms": 50, "shared_files": False, "surfaces": ["gate"]},
    "own": {"convention": Convention(passes=lambda: "up", fails=refuse, is_success=bool, unsupported=["defer"])},
    "async": {"convention": Convention(asynchronous=True)},
    "broken": {"surfaces": ["gate"]},
}
serve(broken if sys.argv[1] == "broken" else Mirror, name="mirror", **options[sys.argv[1]])
