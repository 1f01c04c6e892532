// Shows how the OpenAI Agents SDK reports an answer that the model did not
// finish. It uses nothing of honestfuzz.
//
// Usage: node repro.mjs
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

import { Agent, OpenAIProvider, Runner, setTracingDisabled } from "@openai/agents";

const HALF = "The open orders are 17, 23 and";

// The name of the model says how its answer ends: "stop", "length", or "cut",
// a stream that ends with no finish_reason and no [DONE].
const server = createServer(async (request, response) => {
  const { model, stream } = /** @type {{model: string, stream?: boolean}} */ (await json(request));
  const message = { role: "assistant", content: HALF };
  if (!stream) {
    response.setHeader("Content-Type", "application/json");
    response.end(JSON.stringify({ id: "c", choices: [{ index: 0, message, finish_reason: model }] }));
    return;
  }
  /** @param {object} choice */
  const send = (choice) => response.write(`data: ${JSON.stringify({ id: "c", choices: [{ index: 0, ...choice }] })}\n\n`);
  response.setHeader("Content-Type", "text/event-stream");
  send({ delta: message, finish_reason: null });
  if (model !== "cut") {
    send({ delta: {}, finish_reason: model });
    response.write("data: [DONE]\n\n");
  }
  response.end();
});
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

setTracingDisabled(true);
const baseURL = `http://127.0.0.1:${port}/v1`;
const runner = new Runner({ modelProvider: new OpenAIProvider({ baseURL, apiKey: "none", useResponses: false }) });

for (const [model, mode] of [["stop", "stream"], ["cut", "stream"], ["length", "stream"], ["length", "plain"]]) {
  const agent = new Agent({ name: "assistant", model });
  const task = "List the open orders.";
  const result = mode === "stream" ? await runner.run(agent, task, { stream: true }) : await runner.run(agent, task);
  if ("completed" in result) {
    await result.completed; // rejects if the run failed
  }
  const answer = result.newItems.find((item) => item.type === "message_output_item");
  console.log(`${mode}, ${model}: status=${answer?.rawItem.status} finalOutput=${JSON.stringify(result.finalOutput)}`);
}
server.close();
