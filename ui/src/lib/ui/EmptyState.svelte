<!-- The placeholder for a view without content, with optional actions. -->
<script lang="ts">
  import type { Component, Snippet } from "svelte";

  interface Props {
    icon: Component;
    title: string;
    detail: string;
    children?: Snippet;
  }
  const { icon: Icon, title, detail, children }: Props = $props();
</script>

<div class="empty column grow">
  <span class="badge"><Icon /></span>
  <h2>{title}</h2>
  <p class="muted selectable">{detail}</p>
  {#if children}<div class="wrap">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    align-items: center;
    justify-content: center;
    gap: 6px;
    padding: 24px 24px 48px;
    text-align: center;
  }
  .badge {
    display: flex;
    margin-bottom: 8px;
    padding: 13px;
    border-radius: 14px;
    background: var(--fill);
    color: var(--muted);
  }
  .badge :global(svg) {
    width: 22px;
    height: 22px;
  }
  h2 {
    font-size: 15px;
  }
  p {
    max-width: 360px;
  }
  .wrap {
    justify-content: center;
    margin-top: 10px;
  }
</style>
