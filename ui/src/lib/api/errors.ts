// The error type of the shell's commands.

import { formatSentence } from "../format";
import type { Failure } from "./types";

/** The code of an error from Tauri's IPC layer, such as a command whose arguments do not deserialize. */
const IPC_ERROR_CODE = "ipc";

/** A failed command. `code` is stable; `message` is a sentence for the user. */
export class CommandError extends Error {
  override readonly name = "CommandError";
  readonly code: string;

  /** `rejection` comes from `invoke`: a `Failure` from the shell, or a string from Tauri. */
  constructor(rejection: unknown) {
    const failure = isFailure(rejection) ? rejection : { code: IPC_ERROR_CODE, message: String(rejection) };
    super(formatSentence(failure.message), { cause: rejection });
    this.code = failure.code;
  }
}

function isFailure(value: unknown): value is Failure {
  const { code, message } = (value ?? {}) as Partial<Failure>;
  return typeof code === "string" && typeof message === "string";
}

/** Returns the text to display for a caught `error`. Any error but a `CommandError` keeps its type's name. */
export const getErrorMessage = (error: unknown) =>
  error instanceof CommandError ? error.message : String(error);
