<!-- A tag's label. User tags are rounded and outlined, with an icon; automatic tags are plain. -->
<script lang="ts">
  import type { TagLabel } from "$lib/api";
  import { formatCount } from "$lib/format";
  import Pin from "@lucide/svelte/icons/pin";
  import Tag from "@lucide/svelte/icons/tag";

  const { tag }: { tag: TagLabel & { documents?: number; pinned?: boolean } } = $props();
</script>

<span class={["tag", { own: tag.source !== "auto", tinted: tag.colour }]} style:--tint={tag.colour}>
  {#if tag.pinned}<Pin />{:else if tag.source !== "auto"}<Tag />{:else if tag.colour}<span class="dot"
    ></span>{/if}
  <span class="clip">{tag.name}</span>
  {#if tag.documents !== undefined}<span class="number">{formatCount(tag.documents)}</span>{/if}
</span>

<style>
  .tag {
    display: flex;
    align-items: center;
    gap: 5px;
    padding: 0 0.58em;
    border-radius: 6px;
    background: var(--fill);
    color: var(--tag-text, var(--soft));
    font-size: var(--tag-size, var(--small));
    line-height: var(--tag-height, 1.75);
  }
  .own,
  .tinted {
    --colour: var(--tint, var(--accent-fill));
    background: color-mix(in srgb, var(--colour) 17%, var(--surface));
    color: color-mix(in srgb, var(--colour) 48%, var(--text));
  }
  .own {
    padding: 0 0.75em 0 0.65em;
    border-radius: 2em;
    box-shadow: inset 0 0 0 1px color-mix(in srgb, var(--colour) 50%, transparent);
    font-weight: 500;
  }
  .tag :global(svg) {
    width: 0.9em;
    height: 0.9em;
    stroke-width: 2.4;
  }
  .dot {
    background: var(--colour);
  }
  .number {
    flex: none;
    color: var(--soft);
    font-size: 11px;
    font-weight: 400;
  }
  :is(.own, .tinted) .number {
    color: inherit;
  }
  :global(button:hover) > .tag {
    box-shadow: inset 0 0 0 1px var(--edge);
    color: var(--text);
  }
  :global([aria-pressed="true"]) > .tag.tag {
    box-shadow: inset 0 0 0 1.5px var(--accent);
    background: var(--accent-wash);
    color: var(--accent);
  }
</style>
