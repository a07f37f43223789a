// Written by `git aidlc harness add`, which overwrites changes.
// opencode has no command hooks, so this plugin hands its events to `git-aidlc hook`.
import { spawnSync } from "node:child_process";

const DENIED = 2;

export const Aidlc = async ({ client, directory }) => {
  /** @type {(name: string, payload: object) => import("node:child_process").SpawnSyncReturns<string>} */
  const hook = (name, payload) =>
    spawnSync("git-aidlc", ["hook", name, "--harness", "opencode"], {
      cwd: directory,
      input: JSON.stringify({ cwd: directory, ...payload }),
      encoding: "utf8",
      timeout: 10_000,
    });

  /** @type {(id: string) => Promise<object>} */
  const origin = async (id) => {
    const session = await client.session.get({ path: { id } }).catch(() => undefined);
    const source = process.argv[2] === "run" ? "sdk" : "user";
    return { session_id: id, agent_id: session?.data?.parentID, source };
  };

  /** Read once a session, so that the model's prompt cache stays valid. @type {Map<string, string>} */
  const statuses = new Map();

  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      hook("prompt", { ...(await origin(sessionID)), prompt: typed.map((part) => part.text).join("\n") });
    },
    "tool.execute.before": async ({ tool }, { args }) => {
      const { status, stderr } = hook("tool", { tool_name: tool, tool_input: args });
      if (status === DENIED) throw new Error(stderr);
    },
    "tool.execute.after": async ({ tool, sessionID }, result) => {
      if (tool !== "question") return;
      hook("answer", { ...(await origin(sessionID)), tool_name: tool, tool_response: result.metadata });
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      hook("compact", {});
      statuses.delete(sessionID);
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (!statuses.has(sessionID)) statuses.set(sessionID, hook("session", {}).stdout);
      if (statuses.get(sessionID)) system.push(statuses.get(sessionID));
    },
  };
};
