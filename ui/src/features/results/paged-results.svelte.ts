// Fetches search results one page at a time.

import { api, type Hit, type SearchResults, type SearchRequest } from "$lib/api";
import { library } from "$lib/library.svelte";
import { navigation } from "$lib/navigation.svelte";
import { AsyncResource } from "$lib/async-resource.svelte";
import { SvelteMap } from "svelte/reactivity";

const PAGE_SIZE = 20;

export const DEFAULT_SEARCH_REQUEST: SearchRequest = {
  query: "",
  sort: "relevance",
  offset: 0,
  limit: PAGE_SIZE,
  exact: false,
  typing: true,
};

/** The results of one search. Pages after the first are fetched on demand. */
export class PagedResults {
  readonly #pages = new SvelteMap<number, Hit[]>();
  readonly #pageRequests: Promise<unknown>[] = [Promise.resolve()];

  /** Reuses the pages of `previous` until they are refetched, so that a refresh does not flicker. */
  constructor(
    readonly request: SearchRequest,
    readonly results: SearchResults,
    previous?: PagedResults,
  ) {
    if (previous?.key === this.key) previous.#pages.forEach((hits, page) => this.#pages.set(page, hits));
    this.#pages.set(0, results.hits);
  }

  /** Identifies the search: equal for requests with the same sort order and query. */
  get key() {
    return `${this.request.sort} ${this.request.query}`;
  }

  getHit(index: number) {
    return this.#pages.get(Math.floor(index / PAGE_SIZE))?.[index % PAGE_SIZE];
  }

  async fetchHit(index: number) {
    const page = Math.floor(index / PAGE_SIZE);
    await (this.#pageRequests[page] ??= api
      .search({ request: { ...this.request, offset: page * PAGE_SIZE } })
      .then(({ hits }) => this.#pages.set(page, hits)));
    return this.getHit(index);
  }
}

export function createResultsResource() {
  let previous: PagedResults | undefined;
  return new AsyncResource(
    library.trackChanges(async () => {
      const request = { ...DEFAULT_SEARCH_REQUEST, query: navigation.query, sort: navigation.sort };
      const results = await api.search({ request: request });
      return (previous = new PagedResults(request, results, previous));
    }),
  );
}
