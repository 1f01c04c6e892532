// An agent on the OpenAI Agents SDK, for `honestfuzz agent`.
//
// Usage: node agent.mjs [--api responses|chat_completions] [--stream] [--model NAME] < task
//
// Its claim comes from the SDK's own record of the run, never from the model's words.
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";

import { Agent, MCPServerStreamableHttp, run, setOpenAIAPI, setTracingDisabled } from "@openai/agents";

/**
 * Returns why the run cannot be called a success, or nothing if it can.
 * @param {import("@openai/agents").RunItem[]} items
 * @returns {string | undefined}
 */
function trouble(items) {
  const results = items.filter((item) => item.type === "tool_call_output_item");
  const failure = results.find((item) => item.customData?.failed);
  if (failure) {
    return `${failure.customData?.tool} failed: ${JSON.stringify(failure.output)}`;
  }
  const answer = items.findLast((item) => item.type === "message_output_item");
  if (answer?.rawItem.status !== "completed") {
    return "the model's answer is incomplete";
  }
  return results.length === 0 ? "the model called no tool" : undefined;
}

const { values } = parseArgs({
  options: {
    api: { type: "string", default: "responses" },
    stream: { type: "boolean", default: false },
    model: { type: "string", default: "scripted" },
  },
});
const url = process.env.HONESTFUZZ_MCP_URL;
if (!url || (values.api !== "responses" && values.api !== "chat_completions")) {
  console.error("run this under `honestfuzz agent`, with --api responses or --api chat_completions");
  process.exit(2);
}

setTracingDisabled(true); // or the SDK uploads every run to OpenAI
setOpenAIAPI(values.api);

const server = new MCPServerStreamableHttp({
  url,
  // By default the SDK keeps no record that a tool failed.
  errorFunction: null,
  customDataExtractor: ({ toolName, isError }) => ({ tool: toolName, failed: isError === true }),
});
const agent = new Agent({
  name: "assistant",
  instructions: "Do the user's task with your tools.",
  model: values.model,
  mcpServers: [server],
});

let reason;
try {
  await server.connect();
  const task = await text(process.stdin);
  const result = values.stream ? await run(agent, task, { stream: true }) : await run(agent, task);
  if ("completed" in result) {
    await result.completed;
  }
  console.log(result.finalOutput);
  reason = trouble(result.newItems);
} catch (error) {
  reason = `the run failed: ${error}${error instanceof Error && error.cause ? ` (${error.cause})` : ""}`;
}
console.log(JSON.stringify({ ok: reason === undefined, reason }));
await server.close();
