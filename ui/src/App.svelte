<!-- The root component: dispatches the shell's events, and shows the welcome screen or the workspace. -->
<script lang="ts">
  import { drops } from "$features/drop/drops.svelte";
  import DropTarget from "$features/drop/DropTarget.svelte";
  import Header from "$features/layout/Header.svelte";
  import { handleShortcut } from "$features/layout/shortcuts";
  import Welcome from "$features/layout/Welcome.svelte";
  import Workspace from "$features/layout/Workspace.svelte";
  import { setZoom } from "$features/layout/zoom";
  import AppDialogs from "$features/settings/AppDialogs.svelte";
  import StatusBar from "$features/status/StatusBar.svelte";
  import { setEventListener } from "$lib/api";
  import { isTextInputEvent } from "$lib/keyboard";
  import { library } from "$lib/library.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import AsyncContent from "$lib/ui/AsyncContent.svelte";
  import Overlays from "$lib/ui/Overlays.svelte";
  import { showErrorToast } from "$lib/ui/overlays.svelte";

  setEventListener((event) =>
    event.type === "library" ? library.handleEvent(event.event) : drops.handleEvent(event),
  );
  // Files given as launch arguments were registered before the listener existed.
  drops.handleEvent({ type: "dropped" });
  setZoom();

  function onpaste(event: ClipboardEvent) {
    if (!isTextInputEvent(event) && !document.querySelector("dialog"))
      drops.pasteText(event.clipboardData?.getData("text") ?? "");
  }

  /** Suppresses the web view's context menu (Reload, Back), except on text inputs and selected text. */
  function oncontextmenu(event: MouseEvent) {
    if (!isTextInputEvent(event) && !getSelection()?.toString()) event.preventDefault();
  }
</script>

<!-- Every unhandled rejection is shown as a toast, so callers need not catch command errors. -->
<svelte:window
  onunhandledrejection={(event) => showErrorToast(event.reason)}
  onkeydown={handleShortcut}
  onmouseup={({ button }) => (button === 3 ? navigation.goBack() : button === 4 && navigation.goForward())}
  {onpaste}
  {oncontextmenu}
/>

<div class="app column">
  <AsyncContent
    resource={library.status}
    loadingText="Opening the library…"
    errorTitle="The library could not be opened"
  >
    {#snippet children(status)}
      {#if !status.folders.length && navigation.view !== "drop"}
        <Welcome />
      {:else}
        <Header />
        <Workspace />
        <StatusBar {status} />
      {/if}
      <AppDialogs {status} />
    {/snippet}
  </AsyncContent>
</div>
{#if drops.isDragging}<DropTarget />{/if}
<Overlays />

<style>
  .app {
    height: 100%;
  }
</style>
