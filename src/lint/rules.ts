import type { Rule } from './rule.js';
import { brokenLink } from './rules/broken-link.js';

/** Every check, in the order in which findings are shown and repairs are made. */
export const RULES: Rule[] = [brokenLink];
