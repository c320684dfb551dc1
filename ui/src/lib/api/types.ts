// Generated from the library's `api` module by its test.

/**
 * The keyphrases and related documents of a dropped file or pasted text.
 */
export type Analysis = { title: string | null, language: string, keyphrases: Array<Keyphrase>, themes: Array<string>, 
/**
 * The start of the text, with the keyphrases marked; `is_truncated` if there is more.
 */
paragraphs: Array<Paragraph>, is_truncated: boolean, 
/**
 * The library's tags among the keyphrases, and its documents that are similar.
 */
tags: Array<TagLabel>, similar: Array<Hit>, graph: Graph | null, };

export type AnalysisOptions = { method: "catchword" | "lmrank" | "phraserank", top: number, diversity: number, };

export type Completion = { label: string, 
/**
 * The whole query, completed.
 */
query: string, documents: number | null, };

/**
 * A document, present or absent, as the holder of decisions.
 */
export type DecisionHolder = { id: DocumentId, 
/**
 * Its path, or the last that it had.
 */
path: string, 
/**
 * Each decision in a few words, such as a tag's name.
 */
decisions: Array<string>, };

export type DirectoryId = number;

export type DirectoryOptions = { 
/**
 * Patterns as in `.gitignore`, in addition to the default exclusions.
 */
exclusions: Array<string>, 
/**
 * Whether TIFF, PNG and JPEG files are read as scans.
 */
pictures: boolean, };

export type Document = { id: DocumentId, paths: Array<string>, title: string, date: string, metadata: DocumentMetadata, format: string, pages: number | null, language: string, state: DocumentState, reason: string | null, keyphrases: Array<Keyphrase>, themes: Array<string>, tags: Array<TagLabel>, 
/**
 * The top-level topic, then the sub-topic.
 */
topics: Array<Topic>, };

/**
 * Stable through moves and edits.
 */
export type DocumentId = number;

export type DocumentMetadata = { type: string | null, issuer: string | null, recipient: string | null, 
/**
 * A decimal with two places.
 */
amount: string | null, currency: string | null, due_date: string | null, authors: Array<string>, doi: string | null, arxiv_id: string | null, isbn: string | null, 
/**
 * With `file`, the date is a guess from the file's name or time.
 */
date_source: "user" | "content" | "properties" | "file" | null, note: string | null, 
/**
 * The day on which it entered the library.
 */
added: string | null, 
/**
 * The fields that the user has set.
 */
corrected: Array<MetadataField>, };

export type DocumentState = "ready" | "pending" | "failed" | "offline";

/**
 * One step that `undo` reverts.
 */
export type Edit = { "type": "add_tag", name: string, documents: Array<DocumentId>, } | { "type": "remove_tag", name: string, documents: Array<DocumentId>, } | { "type": "merge_tags", names: Array<string>, into: string, } | { "type": "unmerge_tag", name: string, } | { "type": "hide_tags", names: Array<string>, hidden: boolean, } | { "type": "pin_tags", names: Array<string>, pinned: boolean, } | { "type": "colour_tags", names: Array<string>, colour: string | null, } | { "type": "dismiss_merge", name: string, into: string, } | { "type": "rename_topic", topic: TopicId, name: string, } | { "type": "move_to_topic", topic: TopicId, documents: Array<DocumentId>, } | { "type": "topic_to_tag", topic: TopicId, name: string, } | { "type": "save_search", name: string, query: string, } | { "type": "forget_search", name: string, } | { "type": "set_field", field: MetadataField, value: string, documents: Array<DocumentId>, } | { "type": "reset_field", field: MetadataField, documents: Array<DocumentId>, } | { "type": "rename_issuer", old: string, new: string, } | { "type": "add_rule", tag: string, query: string, } | { "type": "remove_rule", tag: string, } | { "type": "attach_decisions", source: DocumentId, document: DocumentId, } | { "type": "discard_decisions", source: DocumentId, };

export type Event = { "type": "progress", progress: Progress, } | { "type": "changed" } | { "type": "idle" } | { "type": "failed", failure: Failure, };

export type FacetCount = { name: string, 
/**
 * The query term that narrows to it, such as `ext:pdf`. A `-` before it excludes.
 */
filter: string, documents: number, };

export type FacetCounts = { 
/**
 * Pinned first, then the most used; at most 200.
 */
tags: Array<Tag>, topics: Array<Topic>, types: Array<FacetCount>, folders: Array<FacetCount>, };

/**
 * A document that could not be read.
 */
export type FailedDocument = { document: DocumentId, path: string, failure: Failure, };

/**
 * An error as the window receives it: a stable code, and a message that says what to do.
 */
export type Failure = { code: string, message: string, };

/**
 * PhraseRank's graph. An edge is two indices into `nodes`, and a weight.
 */
export type Graph = { nodes: Array<Keyphrase>, edges: Array<[number, number, number]>, };

/**
 * What a preview marks.
 */
export type HighlightTarget = { "type": "query", "text": string } | { "type": "phrase", "text": string } | { "type": "tag", "text": string };

export type Hit = { id: DocumentId, path: string, 
/**
 * How many paths hold this document.
 */
copies: number, title: string, format: string, 
/**
 * The document's own date, which may be only a month or a year, or else its file's.
 */
date: string, metadata: DocumentMetadata, state: DocumentState, score: number, snippet: Array<Span>, 
/**
 * The index of the snippet's paragraph.
 */
paragraph: number, page: number | null, match: Match, tags: Array<TagLabel>, };

export type HitLocation = { paragraph: number, page: number | null, };

export type Keyphrase = { text: string, score: number, };

export type KnownModel = { name: string, description: string, megabytes: number, multilingual: boolean, };

export type ListFormat = "text" | "csv" | "json";

export type Match = "words" | "related";

export type MergeSuggestion = { tag: Tag, into: Tag, };

/**
 * A field that the user can set. The names are part of the export format.
 */
export type MetadataField = "title" | "authors" | "date" | "type" | "issuer" | "recipient" | "amount" | "currency" | "due_date" | "doi" | "isbn" | "note";

export type PageImage = { 
/**
 * A `data:` URL.
 */
image: string, width: number, height: number, 
/**
 * x, y, width and height, as fractions of the page.
 */
marks: Array<[number, number, number, number]>, };

export type Paragraph = { kind: ParagraphKind, page: number | null, spans: Array<Span>, };

export type ParagraphKind = "title" | "heading" | "paragraph" | "row" | "code" | "boilerplate";

/**
 * A document's text, or the part of a long one around the requested hit.
 */
export type Preview = { paragraphs: Array<Paragraph>, 
/**
 * The index of the first of them, and how many the document has.
 */
first: number, length: number, 
/**
 * Every hit in the document, in order: `Span::mark` is an index into it.
 */
hits: Array<HitLocation>, 
/**
 * The hit to open at: the one that the snippet shows.
 */
best: number | null, 
/**
 * The number of pages, where `render_page` can render them.
 */
pages: number | null, };

/**
 * `done` and `total` count files, or bytes of a download, or pages of a dropped scan.
 */
export type Progress = { stage: Stage, done: number, total: number, seconds_left: number | null, };

/**
 * One term at the top of a query, as the search box shows it.
 */
export type QueryTerm = { 
/**
 * The term as it is written. Joined by spaces, the terms give the query back.
 */
source: string, 
/**
 * Such as `tag`, where the term is a single filter.
 */
field: string | null, value: string, negated: boolean, };

/**
 * Whatever matches `query` has `tag`.
 */
export type Rule = { tag: string, query: string, documents: number, };

export type SavedSearch = { name: string, query: string, };

export type SearchRequest = { 
/**
 * An empty query matches every document.
 */
query: string, sort: Sort, offset: number, limit: number, 
/**
 * Leaves out related results.
 */
exact: boolean, 
/**
 * The query is being typed: its last word is a prefix, and nothing waits for the model.
 */
typing: boolean, };

export type SearchResults = { 
/**
 * All the matches, of which the last `related` ones are related.
 */
total: number, related: number, hits: Array<Hit>, 
/**
 * Over all the matches. Only the first page has them.
 */
counts: FacetCounts | null, 
/**
 * The query with misspelt words replaced by the library's nearest.
 */
correction: string | null, };

export type Settings = { method: "catchword" | "lmrank" | "phraserank", 
/**
 * A known model's name, or a model directory.
 */
model: string, device: "auto" | "cpu" | "gpu", 
/**
 * `None` uses all cores.
 */
threads: number | null, };

/**
 * The names are stored, and are part of the public interface.
 */
export type SkipReason = "unreadable" | "placeholder";

/**
 * A file or a directory that is not indexed.
 */
export type SkippedFile = { path: string, reason: SkipReason, };

export type Sort = "relevance" | "date" | "title";

export type SourceDirectory = { id: DirectoryId, path: string, documents: number, offline: boolean, options: DirectoryOptions, };

/**
 * A run of text. `mark` is the index of its hit (in a preview) or keyphrase (in an analysis).
 */
export type Span = { text: string, mark: number | null, };

/**
 * What indexing does, in order. Each stage is usable as soon as it is done.
 */
export type Stage = "scan" | "text" | "download" | "tags" | "topics" | "ocr" | "passages";

export type Status = { library: string, documents: number, ready: number, pending: number, failed: number, offline: number, 
/**
 * The number of skipped files and directories for each reason that occurs.
 */
skipped: { [key in SkipReason]?: number }, tags: number, topics: number, folders: Array<SourceDirectory>, 
/**
 * The device that the model really runs on.
 */
device: string, model: string, method: string, paused: boolean, progress: Progress | null, failure: Failure | null, 
/**
 * The multilingual model, if much of the library is in languages that its model lacks.
 */
suggested_model: string | null, 
/**
 * What `undo` and `redo` would revert.
 */
undo: string | null, redo: string | null, 
/**
 * Where a corrupted database was moved when the library was opened.
 */
quarantine_path: string | null, };

/**
 * A tag is identified by its name, in any case. A `/` nests it.
 */
export type Tag = { name: string, source: TagSource, 
/**
 * With those of its children.
 */
documents: number, colour: string | null, pinned: boolean, filter: string, };

/**
 * A top-level topic with the tags that have most of their documents in it. The user's own tags come first, with no topic.
 */
export type TagGroup = { topic: Topic | null, tags: Array<Tag>, };

/**
 * A tag on one document.
 */
export type TagLabel = { name: string, source: TagSource, colour: string | null, filter: string, };

/**
 * A tag that was renamed or merged, which also holds for later documents.
 */
export type TagMerge = { name: string, into: string, };

/**
 * Where a document has a tag from several sources, the greatest counts.
 */
export type TagSource = "auto" | "rule" | "file" | "user";

export type TagSuggestions = { 
/**
 * Tags that often occur with it, each counting the documents that they share.
 */
related: Array<Tag>, 
/**
 * Further documents that may deserve a tag of the user's own.
 */
documents: Array<Hit>, };

/**
 * Topics are listed in pre-order. Unsorted has the id 0.
 */
export type Topic = { id: TopicId, name: string, parent: TopicId | null, filter: string, documents: number, };

/**
 * A cluster, or a topic of the user's that no cluster continues. Unsorted is 0.
 */
export type TopicId = number;

/**
 * Every document's coordinates, from 0 to 1, in parallel lists.
 */
export type TopicMap = { ids: Array<DocumentId>, x: Array<number>, y: Array<number>, 
/**
 * The deepest topic of each.
 */
topics: Array<TopicId>, };

/**
 * A document that is probably a version of `source`, but not certainly enough to inherit.
 */
export type VersionSuggestion = { document: DocumentId, path: string, source: DecisionHolder, };
