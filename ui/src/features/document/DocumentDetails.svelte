<!-- A document's topic, tags, themes and keyphrases. A click highlights a tag or phrase. -->
<script lang="ts">
  import { promptAddTag, removeTag, buildTagMenu } from "$features/tags/actions";
  import TagName from "$features/tags/TagName.svelte";
  import type { Document, HighlightTarget, TagLabel } from "$lib/api";
  import { attachRovingFocus } from "$lib/keyboard";
  import { library } from "$lib/library.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import { openMenu } from "$lib/ui/overlays.svelte";
  import ThemeList from "$lib/ui/ThemeList.svelte";
  import KeyphraseList from "$lib/ui/KeyphraseList.svelte";
  import Minus from "@lucide/svelte/icons/minus";
  import Plus from "@lucide/svelte/icons/plus";
  import Search from "@lucide/svelte/icons/search";

  interface Props {
    document: Document;
    /** Shows only the tags. */
    isCollapsed: boolean;
    highlightTarget: HighlightTarget | undefined;
  }
  let { document, isCollapsed, highlightTarget = $bindable() }: Props = $props();
  const MAX_COLLAPSED_KEYPHRASES = 6;
  let showsAllKeyphrases = $state(false);
  const selectedPhrase = $derived(highlightTarget?.type === "phrase" ? highlightTarget.text : undefined);
  const topic = $derived(document.topics.at(-1));

  function toggleHighlight(type: "tag" | "phrase", text: string) {
    highlightTarget =
      highlightTarget?.type === type && highlightTarget.text === text ? undefined : { type, text };
  }

  const openTagMenu = (event: MouseEvent, tag: TagLabel) =>
    openMenu(event, [
      { label: "Show its documents", icon: Search, run: () => navigation.showOnlyFilter(tag) },
      { label: "Remove from this document", icon: Minus, run: () => removeTag(tag.name, [document.id]) },
      "separator",
      ...buildTagMenu([tag]),
    ]);
</script>

<div class="tags wrap" role="group" aria-label="Tags" {@attach attachRovingFocus}>
  {#each document.tags as tag (tag.name)}
    {const isHighlighted = $derived(highlightTarget?.type === "tag" && highlightTarget.text === tag.name)}
    <button
      class="tag-button"
      aria-pressed={isHighlighted}
      onclick={() => toggleHighlight("tag", tag.name)}
      oncontextmenu={(event) => openTagMenu(event, tag)}
    >
      <TagName {tag} />
    </button>
    {#if isHighlighted}
      <button class="link remove" onclick={() => removeTag(tag.name, [document.id])}>Remove</button>
    {/if}
  {/each}
  <button class="add row" data-action="add-tag" onclick={() => promptAddTag([document.id])}>
    <Plus />Tag
  </button>
</div>

{#if topic && !isCollapsed}
  <div class="fact">
    <h3 class="label">Topic</h3>
    <button
      class="row topic"
      title={document.topics.map(({ name }) => name).join(" › ")}
      onclick={() => navigation.showOnlyFilter(topic)}
    >
      <span class="dot" style:background={library.getTopicColour(topic)}></span><span class="clip">
        {topic.name}
      </span>
    </button>
  </div>
{/if}
{#if document.themes.length && !isCollapsed}
  <div class="fact">
    <h3 class="label">Themes</h3>
    <ThemeList
      themes={document.themes}
      {selectedPhrase}
      onselect={(text) => toggleHighlight("phrase", text)}
    />
  </div>
{/if}
{#if document.keyphrases.length && !isCollapsed}
  <div class="row heading">
    <h3 class="label grow">Keyphrases</h3>
    {#if document.keyphrases.length > MAX_COLLAPSED_KEYPHRASES}
      <button
        class="link"
        aria-expanded={showsAllKeyphrases}
        onclick={() => (showsAllKeyphrases = !showsAllKeyphrases)}
      >
        {showsAllKeyphrases ? "Fewer" : `All ${document.keyphrases.length}`}
      </button>
    {/if}
  </div>
  <KeyphraseList
    dense
    keyphrases={document.keyphrases}
    maxCount={showsAllKeyphrases ? undefined : MAX_COLLAPSED_KEYPHRASES}
    {selectedPhrase}
    onselect={(text) => toggleHighlight("phrase", text)}
  />
{:else if document.state === "pending"}
  <p class="heading muted">Its keyphrases and tags will appear once it is indexed.</p>
{/if}

<style>
  .tags {
    gap: 5px;
    margin-top: 11px;
  }
  .tags + .fact {
    margin-top: 12px;
  }
  .add {
    gap: 2px;
    height: 21px;
    padding: 0 7px 0 4px;
    border: 1px dashed var(--edge);
    border-radius: 6px;
    color: var(--muted);
    font-size: var(--small);
  }
  .add :global(svg) {
    width: 12px;
  }
  .add:hover,
  .topic:hover {
    color: var(--accent);
  }
  .fact {
    display: grid;
    grid-template-columns: 60px 1fr;
    align-items: baseline;
    margin-top: 4px;
  }
  .topic {
    align-items: baseline;
    gap: 6px;
  }
  .heading {
    margin: 10px 0 2px;
  }
  .link {
    font-size: var(--small);
  }
</style>
