<!-- Renders `spans` as text, highlighting those that have a `mark`. -->
<script lang="ts">
  import type { Span } from "../api";

  const { spans, currentMark }: { spans: Span[]; currentMark?: number } = $props();
</script>

{#each spans as span, index (index)}
  {#if span.mark === null}{span.text}{:else}<mark class={{ current: span.mark === currentMark }}>
      {span.text}
    </mark>{/if}
{/each}
