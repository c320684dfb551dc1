<!-- PhraseRank's graph: one node per phrase, sized by score and linked to the most similar phrases. -->
<script lang="ts">
  import type { Graph, Keyphrase } from "$lib/api";
  import { computeGraphLayout } from "./graph-layout";

  interface Props {
    graph: Graph;
    keyphrases: Keyphrase[];
    selectedPhrase: string | undefined;
    onselect: (phrase: string) => void;
  }
  const { graph, keyphrases, selectedPhrase, onselect }: Props = $props();
  let width = $state(0);
  let height = $state(0);
  const { nodes, links } = $derived(computeGraphLayout(graph, width, height));
  const isSelected = ({ text }: { text: string }) => text.toLowerCase() === selectedPhrase?.toLowerCase();
</script>

<div class="graph grow" bind:clientWidth={width} bind:clientHeight={height}>
  <svg {width} {height} role="img" aria-label="A graph of {nodes.map(({ text }) => text).join(', ')}">
    {#each links as { source, target, weight }, index (index)}
      <line
        class={{ selected: isSelected(source) || isSelected(target) }}
        x1={source.x}
        y1={source.y}
        x2={target.x}
        y2={target.y}
        stroke-width={1 + 2 * weight}
      />
    {/each}
    {#each nodes as node, index (index)}
      <!-- The keyphrase list gives keyboard access to the same phrases. -->
      <g
        class={{ selected: isSelected(node), key: keyphrases.some(({ text }) => text === node.text) }}
        role="presentation"
        transform="translate({node.x} {node.y})"
        onclick={() => onselect(node.text)}
      >
        <circle r={node.radius} />
        <text y={node.radius + 14}>{node.text}</text>
      </g>
    {/each}
  </svg>
</div>
<p class="count">
  The {nodes.length} phrases of highest rank, with the keyphrases in bold. A line joins two that are alike.
</p>

<style>
  .graph {
    position: relative;
  }
  svg {
    position: absolute;
  }
  line {
    stroke: var(--edge);
  }
  line.selected {
    stroke: var(--accent);
  }
  circle {
    fill: color-mix(in srgb, var(--accent-fill) 35%, var(--surface));
    stroke: var(--surface);
    stroke-width: 2;
  }
  .key circle {
    fill: var(--accent-fill);
  }
  .key text {
    fill: var(--text);
    font-weight: 600;
  }
  .selected circle {
    fill: var(--mark-current);
  }
  text {
    fill: var(--soft);
    font-size: var(--small);
    paint-order: stroke;
    stroke: var(--surface);
    stroke-linejoin: round;
    stroke-width: 4;
    text-anchor: middle;
  }
  p {
    padding: 8px 20px 12px;
  }
</style>
