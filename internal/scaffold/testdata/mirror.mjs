// Shows what the helper hands to an engine, and misbehaves on request. mirror.py is its double.

import { serve, Unsupported } from "../node/honestfuzz.mjs";

console.log("noise on import");

async function call(check) {
  if (!check) return "absent";
  try {
    const value = check("an argument");
    if (value instanceof Promise) return `later ${await value}`;
    return Number.isNaN(value) ? "nan" : value;
  } catch (error) {
    return error instanceof Error ? `error ${error.message}` : `abort ${error}`;
  }
}

const thrower = (value) => () => {
  throw value;
};

let closed = 0;

const misbehaviours = {
  raise: thrower(new Error("boom")),
  abort: thrower("boom"),
  unsupported: thrower(new Unsupported("why")),
  print() {
    console.log("noise ✓");
    process.stdout.write("noise\n");
    return { ok: true };
  },
  linger: () => ({ ok: Boolean(setInterval(() => {}, 1000)) }),
  stray: () => ({ ok: Boolean(Promise.reject(new Error("boom"))) }),
  closed: () => ({ ok: true, saw: closed }),
  loose: () => ({ ok: false, reason: new Error("why"), saw: [new Set(["a"]), NaN] }),
  unsendable: () => ({ ok: true, saw: 1n }),
};

class Mirror {
  probes = [];
  log = [];

  close() {
    closed++;
  }
  register({ probe }) {
    this.probes.push(probe);
  }
  async prove() {
    return { ok: true, saw: await Promise.all(this.probes.map(call)) };
  }
  require = ({ name }) => ({ ok: true, saw: name });
  status() {
    this.log.push(this.log.length);
    return { ok: true, saw: this.log };
  }
  async settle({ artifact, evidence }) {
    if (artifact !== undefined) throw new Unsupported("no artifacts");
    return { ok: true, saw: await call(evidence) };
  }
  async verify({ checks }) {
    return { ok: true, saw: await Promise.all(checks.map(async ({ name, check }) => [name, await call(check)])) };
  }
  async describe({ probes }) {
    const saw = new Map();
    for (const name in probes) saw.set(name, await call(probes[name]));
    return { ok: true, saw };
  }
  read({ key }) {
    return misbehaviours[key]?.();
  }
}

const mode = process.argv[2];
const options = {
  stated: { features: ["since"], checkTimeoutMs: 50, sharedFiles: false, surfaces: ["gate"] },
  own: {
    convention: { passes: () => "up", fails: thrower(new Error("refused")), isSuccess: Boolean, unsupported: ["defer"] },
  },
  async: { convention: { asynchronous: true } },
  broken: { surfaces: ["gate"] },
};
await serve(mode === "broken" ? misbehaviours.raise : () => new Mirror(), { name: "mirror", ...options[mode] });
