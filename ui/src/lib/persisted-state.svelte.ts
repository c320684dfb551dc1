// A reactive UI preference, stored as JSON in localStorage. Changing a `key` resets the stored value.

export class PersistedState<T> {
  #value: T;

  constructor(
    private readonly key: string,
    defaultValue: T,
  ) {
    this.#value = $state.raw(JSON.parse(localStorage.getItem(key) ?? "null") ?? defaultValue);
  }

  get value() {
    return this.#value;
  }

  set value(value: T) {
    this.#value = value;
    localStorage.setItem(this.key, JSON.stringify(value));
  }
}
