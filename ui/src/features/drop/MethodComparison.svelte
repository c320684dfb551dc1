<!-- The three methods side by side. Selecting a phrase selects it in every column. -->
<script lang="ts">
  import type { DroppedItem } from "$lib/api";
  import { foldText } from "$lib/format";
  import { METHODS } from "$lib/methods";
  import AsyncContent from "$lib/ui/AsyncContent.svelte";
  import { openMenu } from "$lib/ui/overlays.svelte";
  import ThemeList from "$lib/ui/ThemeList.svelte";
  import KeyphraseList from "$lib/ui/KeyphraseList.svelte";
  import Share from "@lucide/svelte/icons/share";
  import { createAnalysisResource, buildExportMenu, getLoadingText } from "./analysis";

  const { item }: { item: DroppedItem } = $props();
  const id = $derived(item.id);
  const columns = METHODS.map((method) => ({
    ...method,
    analysis: createAnalysisResource(
      () => id,
      () => method.value,
    ),
  }));
  const foldedPhrases = $derived(
    columns.flatMap(({ analysis }) => analysis.value?.keyphrases ?? []).map(({ text }) => foldText(text)),
  );
  const isSharedPhrase = (phrase: string) =>
    foldedPhrases.indexOf(foldText(phrase)) !== foldedPhrases.lastIndexOf(foldText(phrase));
  let selectedPhrase = $state<string>();
  const togglePhrase = (phrase: string) => (selectedPhrase = phrase === selectedPhrase ? undefined : phrase);
</script>

<div class="scroll grow">
  <div class="comparison">
    {#each columns as { label, detail, analysis } (label)}
      <section class={["column", { stale: analysis.isLoading && analysis.value }]} aria-label={label}>
        <div class="row">
          <h2 class="grow">{label}</h2>
          <button
            class="icon"
            aria-label="Copy or save those of {label}"
            title="Copy or save"
            disabled={!analysis.value}
            onclick={(event) => openMenu(event, buildExportMenu(analysis.value?.keyphrases ?? []))}
          >
            <Share />
          </button>
        </div>
        <p class="count detail">{detail}</p>
        <AsyncContent resource={analysis} loadingText={getLoadingText(item)}>
          {#snippet children({ keyphrases, themes })}
            <KeyphraseList {keyphrases} {selectedPhrase} onselect={togglePhrase} isBold={isSharedPhrase} />
            {#if !keyphrases.length}<p class="muted">None were found. Try a longer text.</p>{/if}
            {#if themes.length}
              <h3 class="label">Themes</h3>
              <ThemeList {themes} {selectedPhrase} onselect={togglePhrase} />
            {/if}
          {/snippet}
        </AsyncContent>
      </section>
    {/each}
  </div>
  <p class="count note">A phrase in bold was found by more than one method.</p>
</div>

<style>
  .comparison {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 14px;
    padding: 18px 20px 12px;
  }
  section {
    padding: 10px 16px 16px;
    border: 1px solid var(--line);
    border-radius: 11px;
  }
  h2 {
    font-size: 14px;
  }
  .icon {
    margin-right: -6px;
  }
  .detail {
    min-height: 2lh;
    margin-bottom: 6px;
  }
  h3 {
    margin: 14px 0 4px;
  }
  .note {
    padding: 0 20px 20px;
  }
</style>
