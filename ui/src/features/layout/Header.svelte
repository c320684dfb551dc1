<!-- The header: history buttons, the search box, the view switcher and the settings button. -->
<script lang="ts">
  import SearchBox from "$features/search/SearchBox.svelte";
  import { activeDialog } from "$features/settings/active-dialog.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import SegmentedControl from "$lib/ui/SegmentedControl.svelte";
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import FileDown from "@lucide/svelte/icons/file-down";
  import Settings from "@lucide/svelte/icons/settings";
  import Shapes from "@lucide/svelte/icons/shapes";
  import Tags from "@lucide/svelte/icons/tags";
  import Logo from "./Logo.svelte";
</script>

<header class="row">
  <div class="row start">
    <h1 class="grow">
      <button class="row" title="Home" onclick={navigation.goHome}><Logo size={24} />Catchword</button>
    </h1>
    <button
      class="icon"
      aria-label="Back"
      title="Back"
      disabled={!navigation.canGoBack}
      onclick={navigation.goBack}
    >
      <ChevronLeft />
    </button>
    <button
      class="icon"
      aria-label="Forward"
      title="Forward"
      disabled={!navigation.canGoForward}
      onclick={navigation.goForward}
    >
      <ChevronRight />
    </button>
  </div>
  <SearchBox />
  <SegmentedControl
    label="View"
    value={navigation.view}
    onselect={(view) =>
      view === "tags" && navigation.view === view ? navigation.goHome() : navigation.showView(view)}
    options={[
      { value: "tags", label: "Tags", icon: Tags },
      { value: "topics", label: "Topics", icon: Shapes },
      { value: "drop", label: "Drop", icon: FileDown },
    ]}
  />
  <button class="icon" aria-label="Settings" title="Settings" onclick={() => (activeDialog.name = "folders")}>
    <Settings />
  </button>
</header>

<style>
  header {
    flex: none;
    gap: 10px;
    height: 52px;
    padding-right: 12px;
    border-bottom: 1px solid var(--line);
    background: var(--chrome);
  }
  .start {
    flex: none;
    gap: 0;
    width: calc(var(--sidebar) - 10px);
    padding-left: 13px;
  }
  h1 button {
    gap: 6px;
    border-radius: var(--radius);
    font-size: 14px;
    letter-spacing: -0.01em;
  }
</style>
