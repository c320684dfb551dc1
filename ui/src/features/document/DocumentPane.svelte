<!-- The open document: its metadata, details and preview. -->
<script lang="ts" module>
  import { PersistedState } from "$lib/persisted-state.svelte";

  const isCollapsed = new PersistedState("brief details", false);
</script>

<script lang="ts">
  import { api, type DocumentId, type HighlightTarget } from "$lib/api";
  import { formatPlural, formatSentence, formatShortPath } from "$lib/format";
  import { library } from "$lib/library.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import { AsyncResource } from "$lib/async-resource.svelte";
  import AsyncContent from "$lib/ui/AsyncContent.svelte";
  import EmptyState from "$lib/ui/EmptyState.svelte";
  import { openMenu } from "$lib/ui/overlays.svelte";
  import ChevronsDownUp from "@lucide/svelte/icons/chevrons-down-up";
  import ChevronsUpDown from "@lucide/svelte/icons/chevrons-up-down";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import FileWarning from "@lucide/svelte/icons/file-x";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import Maximize from "@lucide/svelte/icons/maximize-2";
  import Minimize from "@lucide/svelte/icons/minimize-2";
  import X from "@lucide/svelte/icons/x";
  import DocumentDetails from "./DocumentDetails.svelte";
  import { buildDocumentMenu } from "./actions";
  import MetadataFields from "./MetadataFields.svelte";
  import Preview from "./Preview.svelte";
  import VersionNotice from "./VersionNotice.svelte";

  const { id }: { id: DocumentId } = $props();
  const details = new AsyncResource(library.trackChanges(() => api.get_document({ id })));
  const versions = new AsyncResource(library.trackChanges(() => api.suggest_versions({ id, limit: 1 })));
  const loadedId = $derived(details.value?.id);
  let isWide = $state(false);

  /** The clicked keyphrase, theme or tag. Resets when `loadedId` changes. */
  let highlightTarget: HighlightTarget | undefined = $derived((void loadedId, undefined));
</script>

<aside class={["document column", { wide: isWide }]} aria-label="Document">
  <div class="toolbar">
    <button class="quiet" title="Open in the default program" onclick={() => api.open_document({ id })}>
      <ExternalLink />Open
    </button>
    <button class="quiet" onclick={() => api.reveal_document({ id })}><FolderOpen />Show in folder</button>
    <span class="grow"></span>
    <button
      class="icon"
      aria-label="More for this document"
      onclick={(event) => openMenu(event, buildDocumentMenu([id]))}
    >
      <Ellipsis />
    </button>
    <button
      class="icon"
      aria-label={isWide ? "Narrow" : "Widen"}
      title={isWide ? "Narrow" : "Widen"}
      onclick={() => (isWide = !isWide)}
    >
      {#if isWide}<Minimize />{:else}<Maximize />{/if}
    </button>
    <button
      class="icon"
      aria-label="Close the document"
      onclick={() => navigation.replaceState({ documentId: undefined })}
    >
      <X />
    </button>
  </div>
  <AsyncContent resource={details} loadingText="Opening…">
    {#snippet children(document)}
      <div class="body grow">
        <div class="about scroll">
          <div class="row title">
            <h2 class="selectable grow" dir="auto" title={document.title}>{document.title}</h2>
            {#if !isWide}
              <button
                class="icon"
                aria-label="Details"
                title={isCollapsed.value ? "Show the details" : "Hide the details"}
                aria-expanded={!isCollapsed.value}
                onclick={() => (isCollapsed.value = !isCollapsed.value)}
              >
                {#if isCollapsed.value}<ChevronsUpDown />{:else}<ChevronsDownUp />{/if}
              </button>
            {/if}
          </div>
          <MetadataFields {document} />
          {#each document.paths as path (path)}
            <p class="count clip selectable" title={path}>
              {formatShortPath(path)}{document.pages ? ` · ${formatPlural(document.pages, "page")}` : ""}
            </p>
          {/each}
          {#if document.state === "offline"}
            <p class="notice">Its folder is offline. Connect the drive to open the file.</p>
          {/if}
          {#if versions.value?.[0]?.document === document.id}
            <VersionNotice suggestion={versions.value[0]} subject="This" />
          {/if}
          <DocumentDetails {document} isCollapsed={isCollapsed.value && !isWide} bind:highlightTarget />
        </div>
        {#if document.state === "failed"}
          <EmptyState
            icon={FileWarning}
            title="This file could not be read"
            detail={formatSentence(document.reason ?? "")}
          >
            <button
              class="button"
              onclick={() => library.refreshAfter(api.retry_documents({ documents: [id] }))}
            >
              Try again
            </button>
          </EmptyState>
        {:else}
          <Preview
            {document}
            paragraph={!highlightTarget && navigation.hasQuery && navigation.hit?.id === document.id
              ? navigation.hit.paragraph
              : null}
            highlightTarget={highlightTarget ?? { type: "query", text: navigation.query }}
          />
        {/if}
      </div>
    {/snippet}
  </AsyncContent>
</aside>

<style>
  .document {
    flex: none;
    width: clamp(340px, var(--document-wanted, 38vw), 100vw - var(--sidebar) - 300px);
    border-left: 1px solid var(--line);
    background: var(--surface);
  }
  .toolbar {
    gap: 2px;
    padding-left: 12px;
  }
  .body {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  .about {
    flex: none;
    max-height: 54%;
    padding: 14px 20px 12px;
    border-bottom: 1px solid var(--line);
  }
  .title {
    align-items: start;
  }
  .title .icon {
    margin: -4px -8px -4px 0;
  }
  h2 {
    display: -webkit-box;
    margin-bottom: 3px;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
    font-size: 16px;
    letter-spacing: -0.01em;
    line-height: 1.3;
  }
  .notice {
    margin-top: 10px;
  }
  .wide {
    position: absolute;
    z-index: 2;
    inset: 0;
    width: auto;
    border: 0;
  }
  .wide .body {
    --prose-size: 15px;
    flex-direction: row;
  }
  .wide .about {
    width: 320px;
    max-height: none;
    border-right: 1px solid var(--line);
    border-bottom: 0;
  }
</style>
