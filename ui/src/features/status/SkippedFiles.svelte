<!-- The files and directories that a scan skipped, each with the reason. -->
<script lang="ts">
  import type { SkippedFile, SkipReason } from "$lib/api";
  import { formatCount, getFileName } from "$lib/format";

  const PAGE_SIZE = 100;
  const EXPLANATIONS: Record<SkipReason, string> = {
    unreadable: "It could not be opened. Check its permissions.",
    placeholder: "It is in cloud storage only. Download it to have it indexed.",
  };

  const { files }: { files: SkippedFile[] } = $props();
  let visibleCount = $state(PAGE_SIZE);
</script>

<p class="muted">These were skipped. Documents that were indexed from them earlier stay in the library.</p>
<ul class="lines" aria-label="Skipped files">
  {#each files.slice(0, visibleCount) as file (file)}
    <li class="row">
      <div class="grow">
        <h3 class="clip">{getFileName(file.path)}</h3>
        <p class="muted selectable clip" title={file.path}>{file.path}</p>
        <p class="muted">{EXPLANATIONS[file.reason]}</p>
      </div>
    </li>
  {/each}
  {#if files.length > visibleCount}
    <li class="row">
      <button class="link" onclick={() => (visibleCount += PAGE_SIZE)}>
        {formatCount(files.length - visibleCount)} more
      </button>
    </li>
  {/if}
</ul>

<style>
  h3 {
    font-weight: 500;
  }
</style>
