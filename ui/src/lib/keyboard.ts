// Platform-specific modifier keys, and arrow-key navigation within a group of controls.

import type { Attachment } from "svelte/attachments";

export const IS_MAC = navigator.platform.startsWith("Mac");
export const COMMAND_KEY_LABEL = IS_MAC ? "⌘" : "Ctrl";
export const ALT_KEY_LABEL = IS_MAC ? "⌥" : "Alt";

export const isCommandKeyPressed = (event: KeyboardEvent | MouseEvent) =>
  IS_MAC ? event.metaKey : event.ctrlKey;

export const isTextInputEvent = (event: Event) =>
  event.target instanceof Element &&
  event.target.matches("textarea, input:not([type=checkbox], [type=range])");

const KEY_OFFSETS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** A roving tabindex: the group's buttons form one tab stop, so that Tab skips hundreds of tags. */
export const attachRovingFocus: Attachment<HTMLElement> = (group) => {
  const listButtons = () => [...group.querySelectorAll<HTMLElement>("button:enabled")];
  let tabStop: HTMLElement | undefined;
  const updateTabStop = () => {
    const buttons = listButtons();
    tabStop =
      buttons.find((button) => button === document.activeElement) ??
      (tabStop?.isConnected ? tabStop : buttons[0]);
    for (const button of buttons) button.tabIndex = button === tabStop ? 0 : -1;
  };
  const moveFocus = (event: KeyboardEvent) => {
    const buttons = listButtons();
    const currentIndex = buttons.indexOf(event.target as HTMLElement);
    const offset = KEY_OFFSETS[event.key];
    const targetIndex = { Home: 0, End: -1 }[event.key] ?? (offset && Math.max(-1, currentIndex + offset));
    if (targetIndex === undefined || event.altKey || isTextInputEvent(event)) return;
    event.preventDefault();
    buttons.at(targetIndex % buttons.length)?.focus();
  };
  const observer = new MutationObserver(updateTabStop);
  observer.observe(group, { childList: true, subtree: true });
  group.addEventListener("focusin", updateTabStop);
  group.addEventListener("keydown", moveFocus);
  updateTabStop();
  return () => observer.disconnect();
};
