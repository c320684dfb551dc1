<!-- One method's result: the highlighted text, with keyphrases, themes, tags and similar documents. -->
<script lang="ts">
  import DocumentLinks from "$features/results/DocumentLinks.svelte";
  import TagName from "$features/tags/TagName.svelte";
  import type { DroppedItem } from "$lib/api";
  import { getParentDirectoryName } from "$lib/format";
  import { attachRovingFocus } from "$lib/keyboard";
  import { library } from "$lib/library.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import AsyncContent from "$lib/ui/AsyncContent.svelte";
  import { openMenu } from "$lib/ui/overlays.svelte";
  import DocumentText from "$lib/ui/DocumentText.svelte";
  import SegmentedControl from "$lib/ui/SegmentedControl.svelte";
  import ThemeList from "$lib/ui/ThemeList.svelte";
  import KeyphraseList from "$lib/ui/KeyphraseList.svelte";
  import FolderPlus from "@lucide/svelte/icons/folder-plus";
  import Share from "@lucide/svelte/icons/share";
  import { createAnalysisResource, buildExportMenu, getLoadingText } from "./analysis";
  import { drops } from "./drops.svelte";
  import PhraseGraph from "./PhraseGraph.svelte";

  const { item }: { item: DroppedItem } = $props();
  const id = $derived(item.id);
  const analysis = createAnalysisResource(
    () => id,
    () => drops.options.method,
  );
  // Laying out a long text takes as long as its analysis, so the first paint has only this many paragraphs.
  const INITIAL_PARAGRAPH_COUNT = 24;
  let hasPainted = $state(false);
  $effect(() => {
    if (analysis.value) setTimeout(() => (hasPainted = true), 100);
  });
  let selectedPhrase = $state<string>();
  let tab = $state<"text" | "graph">("text");
  const togglePhrase = (phrase: string) => (selectedPhrase = phrase === selectedPhrase ? undefined : phrase);
  const isInSourceDirectory = $derived(
    library.status.value?.folders.some(({ path }) =>
      item.path.replaceAll("\\", "/").startsWith(`${path.replaceAll("\\", "/")}/`),
    ),
  );
</script>

<AsyncContent
  resource={analysis}
  loadingText={getLoadingText(item)}
  errorTitle="No keyphrases could be found"
>
  {#snippet children({ keyphrases, themes, paragraphs, is_truncated: isTruncated, tags, similar, graph })}
    {const currentMark = $derived(
      keyphrases.findIndex(({ text }) => text.toLowerCase() === selectedPhrase?.toLowerCase()),
    )}
    <div class={["findings grow", { stale: analysis.isLoading }]}>
      <div class="column grow">
        {#if graph}
          <div class="tabs">
            <SegmentedControl
              label="Show"
              value={tab}
              onselect={(value) => (tab = value)}
              options={[
                { value: "text", label: "Text" },
                { value: "graph", label: "Graph" },
              ]}
            />
          </div>
        {/if}
        {#if graph && tab === "graph"}
          <PhraseGraph {graph} {keyphrases} {selectedPhrase} onselect={togglePhrase} />
        {:else}
          <!-- Focusable, so that the keyboard can scroll it. -->
          <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
          <div class="text scroll grow" role="region" aria-label="Text" tabindex="0">
            <DocumentText
              paragraphs={hasPainted ? paragraphs : paragraphs.slice(0, INITIAL_PARAGRAPH_COUNT)}
              {currentMark}
            />
            {#if isTruncated}<p class="muted truncation-note">
                The text goes on. Its keyphrases come from all of it.
              </p>{/if}
          </div>
        {/if}
      </div>
      <div class="side scroll">
        <div class="row">
          <h2 class="label grow">Keyphrases</h2>
          <button
            class="quiet"
            disabled={!keyphrases.length}
            onclick={(event) => openMenu(event, buildExportMenu(keyphrases))}
          >
            <Share />Copy or save
          </button>
        </div>
        <KeyphraseList {keyphrases} {selectedPhrase} onselect={togglePhrase} />
        {#if !keyphrases.length}<p class="muted">None were found. Try a longer text.</p>{/if}
        {#if themes.length}
          <h2 class="label">Themes</h2>
          <ThemeList {themes} {selectedPhrase} onselect={togglePhrase} />
        {/if}
        {#if tags.length}
          <h2 class="label">Matching tags in your library</h2>
          <div class="wrap" {@attach attachRovingFocus}>
            {#each tags as tag (tag.name)}
              <button class="tag-button" onclick={() => navigation.showOnlyFilter(tag)}>
                <TagName {tag} />
              </button>
            {/each}
          </div>
        {/if}
        {#if similar.length}
          <h2 class="label">Similar documents</h2>
          <DocumentLinks hits={similar} />
        {/if}
        {#if item.kind === "file" && !isInSourceDirectory}
          <button
            class="button add-directory"
            onclick={() => drops.promptAddDirectories([item], `“${getParentDirectoryName(item.path)}”`)}
          >
            <FolderPlus />Follow its folder…
          </button>
        {/if}
      </div>
    </div>
  {/snippet}
</AsyncContent>

<style>
  .findings {
    display: flex;
    min-height: 0;
  }
  .tabs {
    margin: 12px auto 4px;
  }
  .text {
    --prose-size: 14px;
    --mark: light-dark(#e4e7fd, #33386a);
    padding: 24px 32px 40px;
  }
  .truncation-note {
    margin-top: 24px;
    text-align: center;
  }
  .side {
    flex: none;
    width: clamp(250px, 34cqw, 380px);
    padding: 10px 20px 24px;
    border-left: 1px solid var(--line);
  }
  .side > h2 {
    margin: 18px 0 6px;
  }
  .quiet {
    margin-right: -8px;
    font-size: var(--small);
  }
  .add-directory {
    margin-top: 18px;
  }
</style>
