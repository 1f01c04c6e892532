// Shows each finding against @openai/agents-core by calling the package directly.

import { Agent, Runner, setTracingDisabled } from "@openai/agents-core";
import { model } from "./model.mjs";

setTracingDisabled(true);

/**
 * @param {string} label
 * @param {() => Promise<any>} execute The guardrail, which the package's types would reject.
 */
async function show(label, execute) {
  const agent = new Agent({ name: "guarded", model, inputGuardrails: [{ name: "unit", execute }] });
  const outcome = await new Runner({ tracingDisabled: true }).run(agent, "Hello").then(
    () => "the agent ran",
    (error) => error.message,
  );
  console.log(`${label}: ${outcome}`);
}

for (const verdict of ["false", NaN, { ok: false }, "Ran 0 tests", { tripwire_triggered: true }, null]) {
  await show(`returns ${Number.isNaN(verdict) ? "NaN" : JSON.stringify(verdict)}`, async () => verdict);
}
await show("throws with no message", () => Promise.reject(new Error()));
