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
const create = (name) => count("create_entities", { entities: [{ name, entityType: "person", observations: [] }] });

try {
  // On a busy machine the first call may be over before the second is sent.
  let created = ["", ""];
  let kept = "2";
  for (let tries = 0; tries < 20 && kept === "2"; tries++) {
    writeFileSync(store, "");
    created = await Promise.all([create("ada"), create("bob")]);
    kept = await count("read_graph", {});
  }
  console.log(`two creates at once report ${created.join(" and ")}; entities in the graph: ${kept}`);

  writeFileSync(store, '{"other":1}');
  console.log(`the store holds {"other":1}; entities in the graph: ${await count("read_graph", {})}`);
} finally {
  await client.close();
  rmSync(dir, { recursive: true });
}
