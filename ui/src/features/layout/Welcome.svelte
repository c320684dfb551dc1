<!-- The screen for a library with no source directory: a feature summary and a directory picker. -->
<script lang="ts">
  import { library } from "$lib/library.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import Lock from "@lucide/svelte/icons/lock";
  import Search from "@lucide/svelte/icons/search";
  import Tags from "@lucide/svelte/icons/tags";
  import Logo from "./Logo.svelte";

  const FEATURES = [
    {
      icon: Tags,
      title: "Tags and topics",
      detail: "Found in your documents, and yours to change.",
    },
    {
      icon: Search,
      title: "Search by meaning",
      detail: "In PDFs, office files, web pages, notes and scans.",
    },
    { icon: Lock, title: "Private", detail: "Your files are only read, and never leave this computer." },
  ];
</script>

<main class="welcome column scroll grow">
  <Logo size={84} />
  <h1>Welcome to Catchword</h1>
  <p class="lead">Show it a folder. It reads every document there and sorts them by what they are about.</p>
  <div class="zone column">
    <button class="button primary large" onclick={library.addDirectory}>
      <FolderOpen />Choose a folder…
    </button>
    <span class="muted">or drop one on this window</span>
  </div>
  <ul>
    {#each FEATURES as feature (feature.title)}
      <li>
        <h2 class="row"><feature.icon />{feature.title}</h2>
        <p class="muted">{feature.detail}</p>
      </li>
    {/each}
  </ul>
  <button class="link" onclick={() => navigation.showView("drop")}>Try it on a single file first</button>
</main>

<style>
  .welcome {
    align-items: center;
    justify-content: safe center;
    padding-bottom: 2vh;
    background: linear-gradient(var(--chrome), var(--surface) 45%);
  }
  h1 {
    margin-top: 12px;
    font-size: 27px;
    font-weight: 650;
    letter-spacing: -0.02em;
  }
  .lead {
    max-width: 400px;
    margin-top: 6px;
    color: var(--soft);
    font-size: 15px;
    text-align: center;
  }
  .zone {
    align-items: center;
    gap: 10px;
    width: min(660px, 94vw);
    margin: 4.5vh 0;
    padding: 5vh 0 4.5vh;
    border: 1.5px dashed var(--edge);
    border-radius: 14px;
  }
  ul {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 28px;
    width: min(640px, 92vw);
    margin-bottom: 4.5vh;
  }
  h2 {
    margin-bottom: 3px;
  }
  h2 :global(svg) {
    color: var(--accent);
  }
</style>
