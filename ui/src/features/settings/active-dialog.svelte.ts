// The name of the open application dialog or settings tab.

export type SettingsTab = "folders" | "indexing" | "library";

export const activeDialog = $state<{ name?: SettingsTab | "problems" | "shortcuts" }>({});
