// Shows each finding against @modelcontextprotocol/server-memory through the official client.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const dir = mkdtempSync(join(tmpdir(), "repro-"));
const store = join(dir, "memory.jsonl");
const server = fileURLToPath(new URL("node_modules/@modelcontextprotocol/server-memory/dist/index.js", import.meta.url));
const client = new Client({ name: "repro", version: "1" });
await client.connect(
  new StdioClientTransport({ command: process.execPath, args: [server], env: { MEMORY_FILE_PATH: store }, stderr: "ignore" }),
);

/**
 * Calls a tool that answers with entities, and says how many there are.
 * @param {string} name
 * @param {Record<string, unknown>} args
 * @returns {Promise<string>}
 */
async function count(name, args) {
  const result = await client.callTool({ name, arguments: args });
  if (result.isError) return "an error";
  return `${/** @type {{entities: unknown[]}} */ (result.structuredContent).entities.length}`;
}

/** @param {string} name */
const create = (name) =>
  client.callTool({ name: "create_entities", arguments: { entities: [{ name, entityType: "person", observations: [] }] } });

/** @param {string} fact */
const observe = (fact) =>
  client.callTool({ name: "add_observations", arguments: { observations: [{ entityName: "eve", contents: [fact] }] } });

/**
 * Sends two writes at once, and says how many claim success and how many are kept. On a busy
 * machine the first may be over before the second is sent, so it tries a few times.
 * @param {(word: string) => Promise<unknown>} write
 * @returns {Promise<string>}
 */
async function race(write) {
  const words = ["first", "second"];
  for (let tries = 1; ; tries++) {
    writeFileSync(store, "");
    await create("eve");
    const replies = JSON.stringify(await Promise.all(words.map(write)));
    const graph = JSON.stringify(await client.callTool({ name: "read_graph", arguments: {} }));
    const [claimed, kept] = [replies, graph].map((text) => words.filter((word) => text.includes(word)).length);
    if (kept < claimed || tries === 20) return `${claimed} reported as stored, ${kept} in the graph`;
  }
}

try {
  console.log(`two creates at once: ${await race(create)}`);
  console.log(`two observations at once: ${await race(observe)}`);

  writeFileSync(store, "");
  await create("ada");
  console.log(`opening ada and eve, who does not exist; entities in the reply: ${await count("open_nodes", { names: ["ada", "eve"] })}`);
  const deleted = await client.callTool({ name: "delete_entities", arguments: { entityNames: ["eve"] } });
  console.log(`deleting eve: ${JSON.stringify(deleted.structuredContent)}`);

  writeFileSync(store, '{"other":1}');
  console.log(`the store holds {"other":1}; entities in the graph: ${await count("read_graph", {})}`);
} finally {
  await client.close();
  rmSync(dir, { recursive: true });
}
