<!-- The map view: fetches the documents' coordinates, and colours the matches of the query. -->
<script lang="ts">
  import { DEFAULT_SEARCH_REQUEST } from "$features/results/paged-results.svelte";
  import { api, type TopicMap } from "$lib/api";
  import { library } from "$lib/library.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import { AsyncResource } from "$lib/async-resource.svelte";
  import { createLinearScale } from "$lib/scale";
  import AsyncContent from "$lib/ui/AsyncContent.svelte";
  import EmptyState from "$lib/ui/EmptyState.svelte";
  import Shapes from "@lucide/svelte/icons/shapes";
  import { UNSORTED_COLOUR } from "$lib/colours";
  import MapCanvas from "./MapCanvas.svelte";
  import type { Scene } from "./render";

  // Map distances are approximate, so each axis is normalized independently to fill the viewport.
  const normalizeAxis = (values: number[]) => values.map(createLinearScale(values, 0, 1));
  const topicMap = new AsyncResource(
    library.trackChanges(() =>
      api.get_topic_map().then((map) => ({ ...map, x: normalizeAxis(map.x), y: normalizeAxis(map.y) })),
    ),
  );
  const matches = new AsyncResource(
    library.trackChanges(() =>
      navigation.hasQuery
        ? api.list_matches({ request: { ...DEFAULT_SEARCH_REQUEST, query: navigation.query } })
        : undefined,
    ),
  );

  function buildScene(map: TopicMap): Scene {
    const matchIds = matches.value && new Set(matches.value);
    const colourIndexByTopic = new Map(library.topics.map((topic, index) => [topic.id, index + 1]));
    const colourIndices = Int16Array.from(map.ids, (id, index) =>
      matchIds && !matchIds.has(id) ? -1 : (colourIndexByTopic.get(map.topics[index] ?? 0) ?? 0),
    );
    return {
      map,
      colourIndices,
      colours: [UNSORTED_COLOUR, ...library.topics.map((topic) => library.getTopicColour(topic))],
    };
  }
</script>

<section class="column grow" aria-label="Map" aria-busy={matches.isLoading}>
  <AsyncContent resource={topicMap} loadingText="Drawing the map…">
    {#snippet children(map)}
      {#if map.ids.length}
        <MapCanvas scene={buildScene(map)} />
      {:else if library.progress || library.status.value?.pending}
        <EmptyState
          icon={Shapes}
          title="No topics yet"
          detail="They appear once the documents are tagged. You can search meanwhile."
        />
      {:else}
        <EmptyState
          icon={Shapes}
          title="No topics yet"
          detail="Topics are groups of similar documents. Follow a folder that has some."
        >
          <button class="button primary" onclick={library.addDirectory}>Follow a folder…</button>
        </EmptyState>
      {/if}
    {/snippet}
  </AsyncContent>
</section>
