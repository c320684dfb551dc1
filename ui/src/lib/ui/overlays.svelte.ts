// The global menu, prompt and toast, which any feature can open.

import type { Component } from "svelte";
import { getErrorMessage } from "../api/errors";
import { getFileName } from "../format";

export interface Action {
  label: string;
  icon?: Component;
  /** The colour of a dot that replaces `icon`. */
  dotColour?: string;
  nested?: boolean;
  run: () => unknown;
}

/** An action, a row of colour swatches, or a separator. */
export type MenuEntry = Action | { swatches: (Action & { colour: string })[] } | "separator";

export interface Menu {
  x: number;
  y: number;
  entries: MenuEntry[];
}

export interface PromptOptions {
  title: string;
  detail?: string;
  /** The label of the text input. If absent, the prompt has none. */
  inputLabel?: string;
  value?: string;
  /** Whether the input can be confirmed when it is empty. */
  allowsEmpty?: boolean;
  isMultiline?: boolean;
  /** A further button, beside Cancel. */
  otherAction?: Action;
  /** Returns completions for the text input. */
  getSuggestions?: (input: string) => Promise<string[]>;
  /** The label of the checkbox. If absent, the prompt has none. */
  checkboxLabel?: string;
  confirmLabel: string;
  run: (value: string, isChecked: boolean) => unknown;
}

interface Toast {
  text: string;
  isError?: boolean;
  action?: Action;
}

class Overlays {
  menu = $state.raw<Menu>();
  prompt = $state.raw<PromptOptions>();
  toast = $state.raw<Toast>();
}

export const overlays = new Overlays();
let menuPosition = { x: 0, y: 0 };

/** Opens a menu at the pointer after a right click, and otherwise below the event's target. */
export function openMenu(event: MouseEvent, entries: MenuEntry[]) {
  event.preventDefault();
  event.stopPropagation();
  if (!entries.length) return;
  const { left, bottom } =
    (event.target as Element).closest("button, li, div")?.getBoundingClientRect() ?? {};
  const isRightClick = event.button === 2;
  menuPosition = {
    x: isRightClick ? event.clientX : (left ?? 0),
    y: isRightClick ? event.clientY : (bottom ?? 0) + 4,
  };
  openMenuAgain(entries);
}

/** Opens a menu where the last one was, as the next step of one of its entries. */
export const openMenuAgain = (entries: MenuEntry[]) => void (overlays.menu = { ...menuPosition, entries });

export const showPrompt = (options: PromptOptions) => void (overlays.prompt = options);

export const showToast = (text: string, action?: Action) => void (overlays.toast = { text, action });

/** Shows `verb` and the file name of `selectedPath`, unless the file dialog was cancelled. */
export const showPathToast = (verb: string, selectedPath: Promise<string | null>) =>
  selectedPath.then((path) => path && showToast(`${verb} ${getFileName(path)}`));

export const showErrorToast = (error: unknown) =>
  void (overlays.toast = { text: getErrorMessage(error), isError: true });
