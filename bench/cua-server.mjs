// @ts-check
// Serves the cua-driver SDK over MCP on standard input and output, since npm has no server for it.
import { createInterface } from "node:readline";
import { CuaDriver } from "@trycua/cua-driver";

const driver = CuaDriver.create({ embedded: true });

/**
 * @param {string} method
 * @param {{name: string, arguments?: object, protocolVersion?: string}} params
 * @returns {Promise<string>} the result, as JSON
 */
async function answer(method, params) {
  if (method === "tools/list") return driver.listToolsJson();
  if (method === "tools/call") return (await driver.callTool(params.name, JSON.stringify(params.arguments ?? {}))).rawJson;
  return JSON.stringify({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "cua", version: "0" } });
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) process.stdout.write(`{"jsonrpc":"2.0","id":${id},"result":${await answer(method, params)}}\n`);
}
process.exit(0);
