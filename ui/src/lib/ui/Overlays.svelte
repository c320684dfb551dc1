<!-- Renders the open menu, prompt and toast. -->
<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import X from "@lucide/svelte/icons/x";
  import Menu from "./Menu.svelte";
  import { overlays } from "./overlays.svelte";
  import Prompt from "./Prompt.svelte";

  const dismissToast = () => (overlays.toast = undefined);

  $effect(() => {
    // An error toast stays until dismissed. Other toasts stay while hovered or focused.
    if (!overlays.toast || overlays.toast.isError) return;
    const timer = setInterval(
      () => document.querySelector(".message:is(:hover, :focus-within)") || dismissToast(),
      8000,
    );
    return () => clearInterval(timer);
  });

  /** Moves `toastElement` into the topmost modal dialog, because everything outside that dialog is inert. */
  function attachToTopDialog(toastElement: HTMLElement) {
    const originalParent = toastElement.parentElement;
    const topDialog = [...document.querySelectorAll("dialog[open]")].at(-1);
    topDialog?.append(toastElement);
    topDialog?.addEventListener(
      "close",
      () => toastElement.isConnected && originalParent?.append(toastElement),
    );
    return () => toastElement.remove();
  }
</script>

{#key overlays.menu}{#if overlays.menu}<Menu {...overlays.menu} />{/if}{/key}
{#key overlays.prompt}{#if overlays.prompt}<Prompt options={overlays.prompt} />{/if}{/key}
<div role="status">
  {#each overlays.toast ? [overlays.toast] : [] as toast (toast)}
    <div class={["popup row message", { failed: toast.isError }]} {@attach attachToTopDialog}>
      {#if toast.isError}<CircleAlert />{/if}
      <span class="selectable">{toast.text}</span>
      {#if toast.action}
        <button class="link" onclick={toast.action.run}>{toast.action.label}</button>
      {/if}
      <button class="icon" aria-label="Dismiss" onclick={dismissToast}><X /></button>
    </div>
  {/each}
</div>

<style>
  .message {
    position: fixed;
    z-index: 5;
    inset: auto 0 46px;
    gap: 12px;
    width: fit-content;
    max-width: 620px;
    margin: auto;
    padding: 6px 6px 6px 16px;
  }
  .link {
    flex: none;
  }
  .failed > :global(svg) {
    color: var(--danger);
  }
</style>
