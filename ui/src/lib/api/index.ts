// The page's interface to the shell. No other module imports Tauri.

import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { AppEvent, Commands } from "./commands";
import { CommandError } from "./errors";

export type * from "./commands";
export type * from "./types";
export { CommandError };

let eventListener: ((event: AppEvent) => void) | undefined;
const subscription = listen<AppEvent>("app-event", ({ payload }) => eventListener?.(payload));

/** Sets the one listener for the shell's events. */
export const setEventListener = (listener: typeof eventListener) => void (eventListener = listener);

async function invokeCommand(name: string, args: object = {}) {
  try {
    // Subscribe first, or a change between the response and the subscription would be missed.
    await subscription;
    return await invoke("run_command", { command: { name, arguments: args } });
  } catch (rejection) {
    throw new CommandError(rejection);
  }
}

/** Each command as a function. A command that fails rejects with a `CommandError`. */
export const api = new Proxy({} as Commands, {
  get: (_, name: string) => (args?: object) => invokeCommand(name, args),
});
