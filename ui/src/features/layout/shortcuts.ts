// The keyboard shortcuts. One table drives both the key handler and the shortcut list.

import { drops } from "$features/drop/drops.svelte";
import { activeDialog } from "$features/settings/active-dialog.svelte";
import { api } from "$lib/api";
import {
  ALT_KEY_LABEL,
  isCommandKeyPressed,
  COMMAND_KEY_LABEL,
  IS_MAC,
  isTextInputEvent,
} from "$lib/keyboard";
import { library } from "$lib/library.svelte";
import { navigation } from "$lib/navigation.svelte";
import { stepZoom, setZoom } from "./zoom";

interface Shortcut {
  label: string;
  /** Key combinations such as `Mod+Shift+Z`, where Mod is Ctrl or ⌘. The list shows the first. */
  keys: string[];
  /** If absent, the focused control handles the key. */
  run?: () => unknown;
  /** Whether the shortcut is disabled while a text input has the focus. */
  isDisabledInTextInput?: boolean;
}

const focusSearch = () => {
  const input = document.querySelector<HTMLInputElement>("[role=search] input");
  input?.focus();
  input?.select();
};

/** Returns a handler that clicks the control whose `data-action` is `action`, if there is one. */
const createClickHandler = (action: string) => () =>
  document.querySelector<HTMLElement>(`[data-action=${action}]`)?.click();

function handleEscape() {
  if (navigation.documentId !== undefined) navigation.replaceState({ documentId: undefined });
  else if (navigation.hasQuery) navigation.clearQuery();
}

export const SHORTCUTS: Record<string, Shortcut[]> = {
  "Moving around": [
    { label: "Search", keys: ["Mod+F", "Mod+K", "/"], run: focusSearch },
    { label: "Tags", keys: ["Mod+1"], run: () => navigation.showView("tags") },
    { label: "Topics", keys: ["Mod+2"], run: () => navigation.showView("topics") },
    { label: "Drop", keys: ["Mod+3"], run: () => navigation.showView("drop") },
    { label: "Back", keys: [IS_MAC ? "Mod+[" : "Alt+ArrowLeft"], run: navigation.goBack },
    { label: "Forward", keys: [IS_MAC ? "Mod+]" : "Alt+ArrowRight"], run: navigation.goForward },
    { label: "Close the document, or clear", keys: ["Escape"], run: handleEscape },
    { label: "Settings", keys: ["Mod+,"], run: () => (activeDialog.name = "folders") },
    { label: "This list", keys: ["Mod+/", "?"], run: () => (activeDialog.name = "shortcuts") },
  ],
  Documents: [
    { label: "Next document", keys: ["ArrowDown"] },
    { label: "Select several", keys: ["Shift+ArrowDown"] },
    { label: "Select all", keys: ["Mod+A"] },
    { label: "Open in its program", keys: ["Enter"] },
    { label: "Add a tag", keys: ["Mod+T"], run: createClickHandler("add-tag") },
    { label: "Next hit", keys: ["Mod+G", "F3"], run: createClickHandler("next-hit") },
    { label: "Previous hit", keys: ["Mod+Shift+G", "Shift+F3"], run: createClickHandler("previous-hit") },
    { label: "Save the search", keys: ["Mod+S"], run: createClickHandler("save-search") },
    { label: "Actions for a tag or document", keys: ["Shift+F10"], run: openContextMenu },
  ],
  Tags: [
    { label: "Exclude a tag", keys: ["Mod+Click"] },
    { label: "Select several tags", keys: ["Shift+Click"] },
    { label: "Undo", keys: ["Mod+Z"], run: library.undo, isDisabledInTextInput: true },
    { label: "Redo", keys: ["Mod+Shift+Z", "Mod+Y"], run: library.redo, isDisabledInTextInput: true },
  ],
  Files: [
    { label: "Follow a folder", keys: ["Mod+Shift+O"], run: library.addDirectory },
    { label: "Keyphrases of a file", keys: ["Mod+O"], run: drops.chooseFiles },
    { label: "Keyphrases of copied text", keys: ["Mod+V"] },
  ],
  Window: [
    { label: "Larger text", keys: ["Mod+=", "Mod++"], run: () => stepZoom(1) },
    { label: "Smaller text", keys: ["Mod+-"], run: () => stepZoom(-1) },
    { label: "Usual size", keys: ["Mod+0"], run: () => setZoom(1) },
    { label: "Quit", keys: ["Mod+Q"], run: () => api.quit_app() },
  ],
};

function openContextMenu() {
  document.activeElement?.dispatchEvent(new MouseEvent("contextmenu", { bubbles: true, cancelable: true }));
}

const KEY_LABELS: Record<string, string> = {
  ...{ Mod: COMMAND_KEY_LABEL, Alt: ALT_KEY_LABEL, Escape: "Esc" },
  ...{ ArrowLeft: "←", ArrowRight: "→", ArrowDown: "↓" },
};

export const getKeyLabels = (keys: string) => keys.split("+").map((key) => KEY_LABELS[key] ?? key);

export function handleShortcut(event: KeyboardEvent) {
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog")) return;
  // Shift is ignored for symbols and digits, because some keyboard layouts need it to type them.
  const hasShift = event.shiftKey && /^[a-z]/i.test(event.key);
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const combination = [isCommandKeyPressed(event) && "Mod", event.altKey && "Alt", hasShift && "Shift", key]
    .filter(Boolean)
    .join("+");
  const shortcut = Object.values(SHORTCUTS)
    .flat()
    .find(({ keys }) => keys.includes(combination));
  if (
    !shortcut?.run ||
    (isTextInputEvent(event) && (shortcut.isDisabledInTextInput || combination.length === 1))
  )
    return;
  event.preventDefault();
  shortcut.run();
}
