// Topic edits, with their prompts and menu entries.

import type { DocumentId, Topic } from "$lib/api";
import { library } from "$lib/library.svelte";
import { showPrompt, overlays, type MenuEntry } from "$lib/ui/overlays.svelte";
import Pencil from "@lucide/svelte/icons/pencil";
import Shapes from "@lucide/svelte/icons/shapes";
import Tag from "@lucide/svelte/icons/tag";

export const UNSORTED_TOPIC_ID = 0;

export function buildTopicMenu({ id: topic, name: value }: Topic): MenuEntry[] {
  const promptRenameTopic = () =>
    showPrompt({
      title: "Rename the topic",
      inputLabel: "The new name",
      value,
      confirmLabel: "Rename",
      run: (name) => library.applyEdit({ type: "rename_topic", topic, name }),
    });
  const promptConvertToTag = () =>
    showPrompt({
      title: "Turn the topic into a tag",
      detail: "Its documents get a tag of your own, which stays when the topics change.",
      inputLabel: "The tag's name",
      value,
      confirmLabel: "Add the tag",
      run: (name) => library.applyEdit({ type: "topic_to_tag", topic, name }),
    });
  if (topic === UNSORTED_TOPIC_ID) return [];
  return [
    { label: "Rename…", icon: Pencil, run: promptRenameTopic },
    { label: "Turn into a tag…", icon: Tag, run: promptConvertToTag },
  ];
}

/** Returns one entry that replaces the open menu with the list of topics, or none if fewer than two exist. */
export function buildMoveMenu(documents: DocumentId[]): MenuEntry[] {
  const entries = library.topics
    .filter(({ id }) => id !== UNSORTED_TOPIC_ID)
    .map((topic) => ({
      label: topic.name,
      dotColour: library.getTopicColour(topic),
      nested: topic.parent !== null,
      run: () => library.applyEdit({ type: "move_to_topic", topic: topic.id, documents }),
    }));
  const showTopicMenu = () => overlays.menu && (overlays.menu = { ...overlays.menu, entries });
  return entries.length > 1 ? [{ label: "Move to a topic…", icon: Shapes, run: showTopicMenu }] : [];
}
