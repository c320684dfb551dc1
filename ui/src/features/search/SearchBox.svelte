<!-- The search box: a chip for each filter, then the text input, with completions. -->
<script lang="ts">
  import { api } from "$lib/api";
  import { formatCount } from "$lib/format";
  import { COMMAND_KEY_LABEL } from "$lib/keyboard";
  import { navigation } from "$lib/navigation.svelte";
  import { AsyncResource } from "$lib/async-resource.svelte";
  import Hash from "@lucide/svelte/icons/hash";
  import Search from "@lucide/svelte/icons/search";
  import X from "@lucide/svelte/icons/x";
  import Chip from "./Chip.svelte";

  let isCompleting = $state(false);
  const completions = new AsyncResource(() =>
    /\S$/.test(navigation.text) ? api.complete_query({ query: navigation.query }) : undefined,
  );
  // Completions of a field's value go in a dropdown. Others go inline, where they cover no results.
  const isInFieldValue = $derived(/\w:("[^"]*|\S*)$/.test(navigation.text));
  const dropdownItems = $derived(isCompleting && isInFieldValue ? (completions.value ?? []) : []);
  let width = $state(0);
  const maxInlineCount = $derived(Math.max(0, Math.floor(width / 240) - navigation.chips.length));
  const inlineItems = $derived(isInFieldValue ? [] : (completions.value ?? []).slice(0, maxInlineCount));
  let input: HTMLInputElement;
  let activeIndex = $state(-1);

  function submitQuery(query: string) {
    activeIndex = -1;
    input.focus();
    // A completed field name keeps the dropdown open for the field's values.
    isCompleting = query.endsWith(":");
    return navigation.setQuery(query);
  }

  /** Focuses the result list once it has loaded, since Enter can precede the response. */
  async function focusResults() {
    const { query } = navigation;
    do await new Promise(requestAnimationFrame);
    while (document.querySelector("main[aria-busy=true]") && query === navigation.query);
    if (query === navigation.query) document.querySelector<HTMLElement>("[data-results]")?.focus();
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLInputElement }) {
    const lastChip = navigation.chips.at(-1);
    const item = dropdownItems[activeIndex];
    if (event.isComposing) return;
    if (event.key === "Backspace" && lastChip && event.currentTarget.selectionEnd === 0)
      navigation.removeChip(lastChip);
    else if (event.key === "Escape" && dropdownItems.length) isCompleting = false;
    else if (event.key === "ArrowUp" && dropdownItems.length) activeIndex = Math.max(activeIndex - 1, -1);
    else if (event.key === "ArrowDown" && activeIndex < dropdownItems.length - 1) activeIndex++;
    else if (event.key === "ArrowDown") focusResults();
    else if ((event.key === "Enter" || event.key === "Tab") && item) submitQuery(item.query);
    else if (event.key === "Enter") submitQuery(navigation.query).then(focusResults);
    else return;
    event.preventDefault();
  }
</script>

<div class="search row grow" role="search" bind:clientWidth={width}>
  <Search />
  {#if navigation.chips.length}
    <div class="chips row" {@attach (chips) => void chips.scrollTo(navigation.chips.length * 1000, 0)}>
      {#each navigation.chips as chip, index (index)}<Chip {chip} />{/each}
    </div>
  {/if}
  <input
    bind:this={input}
    class="grow"
    role="combobox"
    aria-label="Search"
    aria-autocomplete="list"
    aria-controls="completions"
    aria-expanded={dropdownItems.length > 0}
    aria-activedescendant={dropdownItems[activeIndex] && `completion-${activeIndex}`}
    placeholder={navigation.chips.length ? "" : "Search by words or by meaning"}
    spellcheck="false"
    autocomplete="off"
    value={navigation.text}
    oninput={(event) => {
      navigation.setTypedText(event.currentTarget.value);
      isCompleting = true;
      activeIndex = -1;
    }}
    onfocus={() => api.warm_up()}
    onblur={() => (isCompleting = false)}
    {onkeydown}
  />
  {#each inlineItems as item, index (index)}
    <button class="hint row" title="Filter by {item.label}" onclick={() => submitQuery(item.query)}>
      {#if item.documents !== null}<Hash />{/if}<span class="clip">{item.label}</span>
    </button>
  {/each}
  {#if navigation.hasQuery}
    <button class="icon" aria-label="Clear the search" onclick={navigation.clearQuery}><X /></button>
  {:else}
    <kbd>{COMMAND_KEY_LABEL} F</kbd>
  {/if}
  <div id="completions" class="popup" role="listbox" aria-label="Completions" hidden={!dropdownItems.length}>
    {#each dropdownItems as item, index (index)}
      <button
        id="completion-{index}"
        class="item"
        role="option"
        tabindex="-1"
        aria-selected={index === activeIndex}
        onmousedown={(event) => event.preventDefault()}
        onclick={() => submitQuery(item.query)}
      >
        <span class="grow clip">{item.label}</span>
        {#if item.documents !== null}<span class="count">{formatCount(item.documents)}</span>{/if}
      </button>
    {/each}
  </div>
</div>

<style>
  .search {
    position: relative;
    height: 32px;
    padding: 0 6px 0 10px;
    border: 1px solid var(--edge);
    border-radius: 8px;
    background: var(--raised);
    color: var(--muted);
  }
  .search:has(input:focus) {
    border-color: var(--accent);
    box-shadow: 0 0 0 3px color-mix(in srgb, var(--accent) 20%, transparent);
  }
  .chips {
    gap: 4px;
    overflow: hidden;
  }
  input {
    min-width: 90px;
    height: 100%;
    outline: 0;
    color: var(--text);
  }
  .hint {
    flex: none;
    gap: 3px;
    max-width: 160px;
    height: 22px;
    margin-right: -4px;
    padding: 0 7px;
    border-radius: 5px;
    background: var(--fill);
    color: var(--soft);
    font-size: var(--small);
  }
  .hint:hover {
    color: var(--accent);
  }
  .hint :global(svg) {
    width: 11px;
  }
  .icon {
    width: 22px;
    height: 22px;
  }
  .popup {
    position: absolute;
    z-index: 4;
    top: 36px;
    left: 0;
    width: 340px;
    color: var(--text);
  }
</style>
