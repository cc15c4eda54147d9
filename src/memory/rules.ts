import type { SourceKind } from './extraction.js';

/** The numbers of the memory rules. `llmwiki.yaml` can set each under the same name. */
export const DEFAULT_RULES = {
  confidence: { none: 0.3, one: 0.6, two: 0.85, three: 0.95, official: 0.1, verbal: -0.1 },
  /** Days until retention falls to 1/e. */
  decay: {
    architecture: 365,
    procedure: 365,
    concept: 120,
    semantic: 120,
    entity: 90,
    episodic: 21,
    transient: 7,
    default: 90,
  } as Record<string, number>,
  thresholds: {
    fresh: 0.5,
    aging: 0.3,
    fact_sources: 3,
    procedure_sources: 2,
    overview_sources: 2,
    stub_links: 3,
    map_min: 2,
    map_split: 20,
    map_regroup: 12,
    lint_days: 3,
    lint_ingests: 5,
    page_claims: 40,
    catalogue_pages: 5000,
  },
};

export type Rules = typeof DEFAULT_RULES;
export type Band = 'fresh' | 'aging' | 'faded';

/** A confidence with the terms that add up to it. */
export interface Confidence {
  score: number;
  sources: number;
  base: number;
  official: number;
  verbal: number;
}

export function hundredths(value: number): number {
  return Math.round(value * 100) / 100;
}

/** `kinds` holds the kind of each independent source. */
export function confidenceOf(kinds: SourceKind[], { confidence: rule }: Rules): Confidence {
  const base = [rule.none, rule.one, rule.two][kinds.length] ?? rule.three;
  const official = kinds.includes('official') || kinds.includes('code') ? rule.official : 0;
  const verbal = kinds.includes('verbal') ? rule.verbal : 0;
  const score = hundredths(Math.min(1, Math.max(0, base + official + verbal)));
  return { score, sources: kinds.length, base, official, verbal };
}

export function retentionOf(
  days: number,
  decayClass: string,
  rules: Rules,
): { retention: number; band: Band; stability: number } {
  const name = decayClass.toLowerCase();
  const stability = rules.decay[Object.hasOwn(rules.decay, name) ? name : 'default'] as number;
  const retention = Math.exp(-Math.max(0, days) / stability);
  const band = retention >= rules.thresholds.fresh ? 'fresh' : retention >= rules.thresholds.aging ? 'aging' : 'faded';
  return { retention: Math.round(retention * 1000) / 1000, band, stability };
}
