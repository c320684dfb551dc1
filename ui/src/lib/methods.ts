// The keyphrase methods, with the labels that the drop view and the settings show.

import type { Settings } from "./api";

export type Method = Settings["method"];

export const METHODS: { value: Method; label: string; detail: string }[] = [
  { value: "catchword", label: "Catchword", detail: "The quickest, and the best for most documents." },
  {
    value: "lmrank",
    label: "LMRank",
    detail: "Noun phrases closest in meaning to the text.",
  },
  {
    value: "phraserank",
    label: "PhraseRank",
    detail: "Phrases most central in a graph of similar ones.",
  },
];
