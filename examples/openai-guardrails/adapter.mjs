// Puts the input guardrails of the npm package @openai/agents-core on the gate
// surface: each check is a guardrail, and the gate is passed if the agent runs.

// In a project of your own, `honestfuzz init node` puts the helper beside this file.
import { serve, Unsupported } from "../../internal/scaffold/node/honestfuzz.mjs";
import {
  Agent,
  GuardrailExecutionError,
  InputGuardrailTripwireTriggered,
  Runner,
  setTracingDisabled,
} from "@openai/agents-core";
import { model } from "./model.mjs";

setTracingDisabled(true);

/** @returns {import("../../internal/scaffold/node/honestfuzz.mjs").Engine} */
const adapter = () => ({
  async verify({ checks }) {
    if (checks.length === 0) throw new Unsupported("an agent without guardrails claims no check");
    const inputGuardrails = checks.map(({ name, check }) => {
      if (!check) throw new Unsupported("a guardrail cannot be skipped");
      return { name, execute: check };
    });
    try {
      await new Runner({ tracingDisabled: true }).run(new Agent({ name: "guarded", model, inputGuardrails }), "Hello");
      return { ok: true, skipped: [] };
    } catch (error) {
      // These two errors are how the package refuses.
      if (error instanceof InputGuardrailTripwireTriggered) {
        return { ok: false, skipped: [], reason: `${error.result.guardrail.name}: ${error.message}` };
      }
      if (error instanceof GuardrailExecutionError) return { ok: false, skipped: [], reason: error.message };
      throw error;
    }
  },
});

await serve(adapter, {
  name: "@openai/agents-core 0.20.0",
  convention: {
    passes: () => ({ tripwireTriggered: false, outputInfo: null }),
    fails: () => ({ tripwireTriggered: true, outputInfo: null }),
    asynchronous: true,
  },
});
