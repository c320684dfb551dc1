import { invoke } from "@tauri-apps/api/core";
import { expect, test, vi } from "vitest";
import { api, CommandError } from ".";
import { overlays, showErrorToast } from "../ui/overlays.svelte";
import { getErrorMessage } from "./errors";

vi.mock("@tauri-apps/api/core", () => ({ invoke: vi.fn() }));
vi.mock("@tauri-apps/api/event", () => ({ listen: async () => () => {} }));

const FAILURE = { code: "busy", message: "the library is locked: try again" };

/** Returns the error of a command whose `invoke` rejects with `rejection`. */
function catchCommandError(rejection: unknown) {
  vi.mocked(invoke).mockRejectedValueOnce(rejection);
  return api.get_status().catch((error) => error);
}

test("a command sends its name and arguments, and resolves with the response", async () => {
  vi.mocked(invoke).mockResolvedValueOnce("A title");
  expect(await api.get_title({ id: 7 })).toBe("A title");
  expect(invoke).toHaveBeenLastCalledWith("run_command", {
    command: { name: "get_title", arguments: { id: 7 } },
  });
});

test("a Failure becomes a CommandError with its code and a sentence", async () => {
  const error = await catchCommandError(FAILURE);
  expect(error).toBeInstanceOf(CommandError);
  expect(error.code).toBe("busy");
  expect(error.message).toBe("The library is locked: try again.");
});

test.each([
  ["invalid args for command", "Invalid args for command."],
  [null, "null."],
])("the rejection %j, which is not a Failure, gets the code ipc", async (rejection, expectedMessage) => {
  const error = await catchCommandError(rejection);
  expect(error.code).toBe("ipc");
  expect(error.message).toBe(expectedMessage);
});

test("the error toast shows only the message of a CommandError", async () => {
  showErrorToast(await catchCommandError(FAILURE));
  expect(overlays.toast).toEqual({ text: "The library is locked: try again.", isError: true });
});

test("any other error is displayed with its type", () => {
  expect(getErrorMessage(new TypeError("x is undefined"))).toBe("TypeError: x is undefined");
});
