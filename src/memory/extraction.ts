/** The name of the judge that needs no model, in settings and on the pages that it wrote. */
export const BUILTIN = 'builtin';

export const CLAIM_KINDS = ['fact', 'opinion', 'proposal', 'decision', 'action', 'question'] as const;
export const SOURCE_KINDS = ['official', 'code', 'normal', 'verbal'] as const;
export const TOPIC_TYPES = ['concept', 'entity'] as const;

export type ClaimKind = (typeof CLAIM_KINDS)[number];
export type SourceKind = (typeof SOURCE_KINDS)[number];
export type TopicType = (typeof TOPIC_TYPES)[number];

export interface ExtractedTopic {
  name: string;
  type: TopicType;
  aliases: string[];
  /** Empty for a topic that the source only mentions. */
  definition: string;
  decay_class?: string;
}

export interface ExtractedClaim<Quote = string> {
  text: string;
  kind?: ClaimKind;
  /** Names of topics. */
  topics: string[];
  quotes: Quote[];
  holder?: string;
  reason?: string;
  due?: string;
}

export interface ExtractedRelation<Quote = string> {
  from: string;
  type: string;
  to: string;
  quote?: Quote;
}

export interface ExtractedProcedure<Quote = string> {
  title: string;
  symptom?: string;
  cause?: string;
  steps: string[];
  check?: string;
  rollback?: string;
  quote?: Quote;
}

/** What a judge finds in a source. Its quotes are strings until the checks have found them in the source. */
export interface Extraction<Quote = string> {
  summary: string;
  title?: string;
  author?: string;
  tags?: string[];
  published?: string;
  source_kind?: SourceKind;
  topics: ExtractedTopic[];
  claims: ExtractedClaim<Quote>[];
  relations?: ExtractedRelation<Quote>[];
  procedures?: ExtractedProcedure<Quote>[];
}
