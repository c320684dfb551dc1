// Lays out the highest-scoring nodes of PhraseRank's graph, as many as are legible in the viewport.

import type { Graph } from "$lib/api";
import { createLinearScale } from "$lib/scale";
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";

interface Node {
  text: string;
  radius: number;
  x: number;
  y: number;
}

const AREA_PER_NODE = 15_000;
const LINKS_PER_NODE = 2;
const MARGIN_PX = { x: 80, y: 44 };

export function computeGraphLayout(graph: Graph, width: number, height: number) {
  const rankedNodes = graph.nodes
    .map((node, index) => ({ ...node, index }))
    .sort((a, b) => b.score - a.score);
  const visibleNodes = rankedNodes.slice(0, Math.min(36, Math.ceil((width * height) / AREA_PER_NODE)));
  const toRadius = createLinearScale(
    visibleNodes.map(({ score }) => score),
    5,
    14,
  );
  // d3-force gives each node with NaN coordinates a deterministic initial position.
  const nodesByIndex = new Map(
    visibleNodes.map(({ text, score, index }) => [index, { text, radius: toRadius(score), x: NaN, y: NaN }]),
  );
  const nodes: Node[] = [...nodesByIndex.values()];

  const edges = graph.edges.flatMap(([sourceIndex, targetIndex, weight]) => {
    const [source, target] = [nodesByIndex.get(sourceIndex), nodesByIndex.get(targetIndex)];
    return source && target && source !== target ? [{ source, target, weight }] : [];
  });
  edges.sort((a, b) => b.weight - a.weight);
  const listStrongestEdges = (node: Node) =>
    edges.filter(({ source, target }) => source === node || target === node).slice(0, LINKS_PER_NODE);
  const visibleEdges = [...new Set(nodes.flatMap(listStrongestEdges))];
  const normalizeWeight = createLinearScale(
    visibleEdges.map(({ weight }) => weight),
    0,
    1,
  );
  const links = visibleEdges.map((link) => ({ ...link, weight: normalizeWeight(link.weight) }));

  forceSimulation(nodes)
    .force("links", forceLink(links).distance(70))
    .force("charge", forceManyBody().strength(-260))
    .force("collision", forceCollide(48))
    .force("x", forceX().strength(0.12))
    .force("y", forceY().strength(0.08))
    .stop()
    .tick(250);
  const scaleX = createLinearScale(
    nodes.map(({ x }) => x),
    MARGIN_PX.x,
    width - MARGIN_PX.x,
  );
  const scaleY = createLinearScale(
    nodes.map(({ y }) => y),
    MARGIN_PX.y / 2,
    height - MARGIN_PX.y,
  );
  for (const node of nodes) [node.x, node.y] = [scaleX(node.x), scaleY(node.y)];
  return { nodes, links };
}
