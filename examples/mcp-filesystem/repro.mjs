// Shows each finding against @modelcontextprotocol/server-filesystem through the official client.

import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const dir = realpathSync(mkdtempSync(join(tmpdir(), "repro-")));
const path = join(dir, "config.txt");
const server = fileURLToPath(new URL("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js", import.meta.url));
const client = new Client({ name: "repro", version: "1" });
await client.connect(new StdioClientTransport({ command: process.execPath, args: [server, dir], stderr: "ignore" }));

/**
 * Edits a fresh file, and returns the whole reply and what became of the file.
 * @param {string} oldText
 * @param {Record<string, boolean>} flags
 * @returns {Promise<{reply: string, file: string}>}
 */
async function edit(oldText, flags) {
  writeFileSync(path, "  retries = 3\n");
  const edits = [{ oldText, newText: "  retries = 5" }];
  const result = await client.callTool({ name: "edit_file", arguments: { path, edits, ...flags } });
  return { reply: JSON.stringify(result), file: readFileSync(path, "utf8").includes("5") ? "written" : "unchanged" };
}

try {
  const dry = await edit("  retries = 3", { dryRun: true });
  const misspelt = await edit("  retries = 3", { dry_run: true });
  console.log(`dryRun: ${dry.file}; dry_run: ${misspelt.file}; same reply: ${dry.reply === misspelt.reply}`);

  const exact = await edit("  retries = 3", {});
  const loose = await edit("\tretries = 3", {});
  console.log(`exact oldText: ${exact.file}; with a tab: ${loose.file}; same reply: ${exact.reply === loose.reply}`);

  writeFileSync(join(dir, "caf\u00e9.txt"), "composed");
  const read = await client.callTool({ name: "read_text_file", arguments: { path: join(dir, "cafe\u0301.txt") } });
  console.log(`reading by the decomposed name: ${JSON.stringify(read.structuredContent)}`);
} finally {
  await client.close();
  rmSync(dir, { recursive: true });
}
