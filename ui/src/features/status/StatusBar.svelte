<!-- The status bar: indexing progress and failures. -->
<script lang="ts">
  import { activeDialog } from "$features/settings/active-dialog.svelte";
  import { api, type Status } from "$lib/api";
  import { formatCount, formatPlural, formatSentence } from "$lib/format";
  import { library } from "$lib/library.svelte";
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import CirclePause from "@lucide/svelte/icons/circle-pause";
  import Keyboard from "@lucide/svelte/icons/keyboard";
  import Pause from "@lucide/svelte/icons/pause";
  import Play from "@lucide/svelte/icons/play";
  import Unplug from "@lucide/svelte/icons/unplug";
  import { formatProgress } from "./progress";

  const { status }: { status: Status } = $props();
  const offlineCount = $derived(status.folders.filter((directory) => directory.offline).length);
  const skippedCount = $derived(Object.values(status.skipped).reduce((sum, count) => sum + count, 0));
  const resumeIndexing = () => library.refreshAfter(api.resume_indexing());
</script>

<footer class="row">
  {#if status.paused}
    <CirclePause />
    <span class="clip">
      Paused{status.pending ? `, with ${formatPlural(status.pending, "document")} to go` : ""}
    </span>
    <button class="quiet" onclick={resumeIndexing}><Play />Resume</button>
    {#if status.pending}
      <button
        class="quiet"
        title="Stop until a file next changes"
        onclick={() => library.refreshAfter(api.cancel_indexing())}
      >
        Cancel
      </button>
    {/if}
  {:else if library.progress}
    <progress
      aria-label="Indexing"
      value={library.progress.done}
      max={library.progress.total || Number.MAX_SAFE_INTEGER}
    ></progress>
    <span class="clip figures">{formatProgress(library.progress)}</span>
    <button class="quiet" onclick={() => library.refreshAfter(api.pause_indexing())}><Pause />Pause</button>
  {:else if status.failure}
    {const message = $derived(formatSentence(status.failure.message))}
    <span class="row failure"><CircleAlert /><span class="clip" title={message}>{message}</span></span>
    <button class="quiet" onclick={resumeIndexing}>Try again</button>
  {:else if status.pending}
    <CirclePause />
    <span class="clip">{formatPlural(status.pending, "document")} to index</span>
    <button class="quiet" onclick={resumeIndexing}><Play />Resume</button>
  {:else if status.folders.length}
    <CircleCheck />
    <span class="clip">{formatPlural(status.documents, "document")} · Up to date</span>
  {:else}
    <span class="clip">The library has no folder yet</span>
    <button class="quiet" onclick={library.addDirectory}>Choose a folder…</button>
  {/if}
  <span class="grow"></span>
  {#if offlineCount}
    <button class="quiet" onclick={() => (activeDialog.name = "folders")}>
      <Unplug />{formatPlural(offlineCount, "folder")} offline
    </button>
  {/if}
  {#if status.failed}
    <button class="quiet" onclick={() => (activeDialog.name = "problems")}>
      <CircleAlert />{formatPlural(status.failed, "file")} could not be read
    </button>
  {/if}
  {#if skippedCount}
    <button class="quiet" onclick={() => (activeDialog.name = "problems")}>
      <CircleAlert />{formatCount(skippedCount)} skipped
    </button>
  {/if}
  <button
    class="icon"
    aria-label="Keyboard shortcuts"
    title="Keyboard shortcuts"
    onclick={() => (activeDialog.name = "shortcuts")}
  >
    <Keyboard />
  </button>
</footer>

<style>
  footer {
    flex: none;
    gap: 7px;
    height: 30px;
    padding: 0 12px 0 16px;
    border-top: 1px solid var(--line);
    background: var(--chrome);
    color: var(--muted);
    font-size: var(--small);
  }
  footer :global(svg) {
    width: 13px;
    height: 13px;
  }
  button {
    gap: 5px;
    height: 22px;
  }
  progress {
    flex: none;
    margin-right: 3px;
  }
  .figures {
    font-variant-numeric: tabular-nums;
  }
  .failure {
    color: var(--danger);
  }
</style>
