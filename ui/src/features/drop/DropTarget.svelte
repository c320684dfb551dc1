<!-- The overlay that covers the window during a drag. -->
<script lang="ts">
  import FileDown from "@lucide/svelte/icons/file-down";
</script>

<!-- A popover is in the top layer, so it also covers an open dialog. -->
<div class="drop-target column" popover="manual" {@attach (overlay) => overlay.showPopover()}>
  <FileDown />
  <h2>Drop it here</h2>
  <p>A file shows its keyphrases. A folder can be followed.</p>
</div>

<style>
  .drop-target {
    inset: 10px;
    align-items: center;
    justify-content: center;
    gap: 4px;
    width: auto;
    height: auto;
    border: 2px dashed var(--accent);
    border-radius: 14px;
    background: var(--accent-wash);
    color: var(--accent);
    pointer-events: none;
  }
  .drop-target :global(svg) {
    width: 40px;
    height: 40px;
    stroke-width: 1.5;
  }
  h2 {
    margin-top: 8px;
    font-size: 20px;
  }
  p {
    color: var(--soft);
    font-size: 14px;
  }
</style>
