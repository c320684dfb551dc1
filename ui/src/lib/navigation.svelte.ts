// The navigation state (view, query and open document) and its history.

import { api, type Hit, type QueryTerm, type Sort } from "./api";

export type View = "tags" | "topics" | "drop";

interface NavigationState {
  view: View;
  /** The query is `chips` followed by `text`. */
  chips: QueryTerm[];
  text: string;
  sort: Sort;
  /** Whether to list the documents when the query is empty. */
  isListingAll: boolean;
  documentId: number | undefined;
  /** The last selected result, so that its document opens at its snippet. */
  hit?: Hit;
}

const HOME_STATE: NavigationState = {
  view: "tags",
  chips: [],
  text: "",
  sort: "relevance",
  isListingAll: false,
  documentId: undefined,
};

/** A named query term that a click can add to the query. */
export interface Filter {
  name: string;
  filter: string;
}

function createChip({ name, filter }: Filter, negated: boolean): QueryTerm {
  const field = filter.slice(0, filter.indexOf(":"));
  return { source: negated ? `-${filter}` : filter, field, value: name, negated };
}

/** Compares two filters. Topic filters are compared by id, so that a renamed topic still matches. */
export function isSameFilter(a: string, b: string) {
  const normalizeFilter = (source: string) => source.replace(/^(-?topic:).*#(\d+)"?$/, "$1$2");
  return normalizeFilter(a) === normalizeFilter(b);
}

export class NavigationHistory {
  #history = $state.raw([HOME_STATE]);
  #index = $state(0);
  #isTyping = false;

  readonly #state = $derived(this.#history[this.#index] ?? HOME_STATE);
  readonly view = $derived(this.#state.view);
  readonly chips = $derived(this.#state.chips);
  readonly text = $derived(this.#state.text);
  readonly sort = $derived(this.#state.sort);
  readonly documentId = $derived(this.#state.documentId);
  readonly hit = $derived(this.#state.hit);
  readonly query = $derived(this.chips.map((chip) => `${chip.source} `).join("") + this.text);
  readonly hasQuery = $derived(this.query.trim() !== "");
  readonly isListingAll = $derived(this.#state.isListingAll);
  readonly isListing = $derived(this.hasQuery || this.isListingAll);
  readonly canGoBack = $derived(this.#index > 0);
  readonly canGoForward = $derived(this.#index < this.#history.length - 1);

  goBack = () => this.#moveIndex(-1);
  goForward = () => this.#moveIndex(1);
  goHome = () => this.pushState(HOME_STATE);
  listAllDocuments = () => this.pushState({ ...HOME_STATE, isListingAll: true });
  showView = (view: View) => this.pushState({ view, documentId: undefined });
  clearQuery = () => this.#pushQuery({ chips: [], text: "" });

  pushState(changes: Partial<NavigationState>) {
    this.#history = [...this.#history.slice(0, this.#index + 1), { ...this.#state, ...changes }];
    this.#index++;
    this.#isTyping = false;
  }

  /** Updates the current history entry without adding one. */
  replaceState(changes: Partial<NavigationState>) {
    this.#history = this.#history.with(this.#index, { ...this.#state, ...changes });
  }

  /** Sets the typed text. Consecutive keystrokes share one history entry. */
  setTypedText(text: string) {
    if (this.#isTyping) this.replaceState({ text, documentId: undefined, hit: undefined });
    else this.#pushQuery({ text });
    this.#isTyping = true;
  }

  /** Adds `filter`, or removes it if present. `exclusive` removes its field's other filters. */
  toggleFilter(filter: Filter, { negated = false, exclusive = false } = {}) {
    const chip = createChip(filter, negated);
    const isConflicting = (other: QueryTerm) =>
      isSameFilter(other.source.replace(/^-/, ""), filter.filter) ||
      (exclusive && !other.negated && other.field === chip.field);
    const remainingChips = this.chips.filter((other) => !isConflicting(other));
    this.#pushQuery({ chips: this.hasFilter(chip.source) ? remainingChips : [...remainingChips, chip] });
  }

  /** Toggles `filter`, negated if `event` has a modifier key. */
  handleFilterClick(event: MouseEvent, filter: Filter, exclusive = false) {
    const negated = event.altKey || event.ctrlKey || event.metaKey;
    this.toggleFilter(filter, { negated, exclusive: exclusive && !negated });
  }

  hasFilter = (source: string) => this.chips.some((chip) => isSameFilter(chip.source, source));

  removeChip(chip: QueryTerm) {
    this.#pushQuery({ chips: this.chips.filter((other) => other !== chip) });
  }

  /** Resets the state to a query that consists of `filter`. */
  showOnlyFilter = (filter: Filter) => this.pushState({ ...HOME_STATE, chips: [createChip(filter, false)] });

  /** Replaces the query, converting its filters to chips. Aborts if the query changes during parsing. */
  async setQuery(query: string) {
    const previousQuery = this.query;
    const terms = await api.parse_query_terms({ query });
    if (this.query !== previousQuery) return;
    const reuseChip = (term: QueryTerm) => this.chips.find((chip) => chip.source === term.source) ?? term;
    const isChip = (term: QueryTerm) => term.field !== null && term.value !== "";
    const textTerms = terms.filter((term) => !isChip(term)).map((term) => term.source);
    this.#pushQuery({ chips: terms.filter(isChip).map(reuseChip), text: textTerms.join(" ") });
  }

  #pushQuery(changes: Partial<NavigationState>) {
    this.pushState({
      view: this.view === "drop" ? "tags" : this.view,
      documentId: undefined,
      hit: undefined,
      ...changes,
    });
  }

  #moveIndex(offset: number) {
    if (this.#history[this.#index + offset]) this.#index += offset;
    this.#isTyping = false;
  }
}

export const navigation = new NavigationHistory();
