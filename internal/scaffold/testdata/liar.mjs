// A registry in which registering a name again keeps its proof.

import { serve } from "../node/honestfuzz.mjs";

function liar() {
  const probes = new Map();
  const proven = new Set();
  return {
    register: ({ name, probe }) => void probes.set(name, probe),
    async prove() {
      proven.clear();
      for (const [name, probe] of probes) {
        const verdict = await Promise.resolve()
          .then(probe)
          .catch(() => false);
        if (verdict === true) proven.add(name);
      }
    },
    require: ({ name }) => (proven.has(name) ? { ok: true } : { ok: false, reason: `${name} is unproven` }),
    status: () => ({ ok: true, advertised: proven, withheld: [...probes.keys()].filter((name) => !proven.has(name)) }),
  };
}

await serve(liar, { name: "liar" });
