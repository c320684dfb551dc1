<!-- A modal dialog with a title. Escape, the close button or a backdrop click closes it. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    width?: number;
    onclose: () => void;
    children: Snippet;
  }
  const { title, width = 560, onclose, children }: Props = $props();
  let dialog: HTMLDialogElement;

  $effect(() => {
    const previousFocus = document.activeElement as HTMLElement | null;
    dialog.showModal();
    (dialog.querySelector<HTMLElement>("[data-first]") ?? dialog).focus();
    return () => previousFocus?.focus();
  });
</script>

<dialog
  bind:this={dialog}
  class="popup column"
  aria-label={title}
  tabindex="-1"
  style:width="{width}px"
  {onclose}
  onmousedown={(event) => event.target === dialog && dialog.close()}
>
  <div class="row head">
    <h2 class="grow clip">{title}</h2>
    <button class="icon" aria-label="Close" onclick={() => dialog.close()}><X /></button>
  </div>
  <div class="scroll body">{@render children()}</div>
</dialog>

<style>
  dialog {
    max-height: 82vh;
    margin: 9vh auto auto;
    padding: 0;
    border-radius: 13px;
    outline: 0;
  }
  dialog::backdrop {
    background: #0c0d1452;
  }
  .head {
    padding: 14px 14px 8px 22px;
    font-size: 15px;
  }
  .body {
    padding: 2px 22px 22px;
  }
</style>
