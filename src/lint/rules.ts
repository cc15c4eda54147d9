import type { Rule } from './rule.js';
import { aliasLink } from './rules/alias-link.js';
import { ambiguousLink } from './rules/ambiguous-link.js';
import { arrivedApart } from './rules/arrived-apart.js';
import { badStamp } from './rules/bad-stamp.js';
import { badValue } from './rules/bad-value.js';
import { brokenAnchor } from './rules/broken-anchor.js';
import { brokenLink } from './rules/broken-link.js';
import { brokenRegion } from './rules/broken-region.js';
import { catalogueOutOfStep } from './rules/catalogue-out-of-step.js';
import { changedProperty } from './rules/changed-property.js';
import { changedSource } from './rules/changed-source.js';
import { confidenceMismatch } from './rules/confidence-mismatch.js';
import { confidentialInGit } from './rules/confidential-in-git.js';
import { conflictCopy } from './rules/conflict-copy.js';
import { contradiction } from './rules/contradiction.js';
import { crowdedMap } from './rules/crowded-map.js';
import { duplicateId } from './rules/duplicate-id.js';
import { faded } from './rules/faded.js';
import { invalidYaml } from './rules/invalid-yaml.js';
import { likelyDuplicate } from './rules/likely-duplicate.js';
import { mergeConflict } from './rules/merge-conflict.js';
import { missingPage } from './rules/missing-page.js';
import { missingRaw } from './rules/missing-raw.js';
import { missingSource } from './rules/missing-source.js';
import { noFrontmatter } from './rules/no-frontmatter.js';
import { noType } from './rules/no-type.js';
import { orphan } from './rules/orphan.js';
import { outdatedOverview } from './rules/outdated-overview.js';
import { outdatedView } from './rules/outdated-view.js';
import { promotionDue } from './rules/promotion-due.js';
import { quoteNotFound } from './rules/quote-not-found.js';
import { strayTag } from './rules/stray-tag.js';
import { thinSupport } from './rules/thin-support.js';
import { unmapped } from './rules/unmapped.js';
import { unpairedSupersession } from './rules/unpaired-supersession.js';
import { unquotedLink } from './rules/unquoted-link.js';
import { unreadableFile } from './rules/unreadable-file.js';

/** Every check, in the order in which findings are shown and repairs are made. */
export const RULES: Rule[] = [
  mergeConflict,
  brokenRegion,
  unreadableFile,
  conflictCopy,
  confidentialInGit,
  invalidYaml,
  brokenLink,
  missingSource,
  quoteNotFound,
  badStamp,
  unpairedSupersession,
  duplicateId,
  badValue,
  strayTag,
  contradiction,
  changedSource,
  changedProperty,
  missingRaw,
  arrivedApart,
  outdatedOverview,
  outdatedView,
  catalogueOutOfStep,
  confidenceMismatch,
  likelyDuplicate,
  aliasLink,
  unquotedLink,
  ambiguousLink,
  brokenAnchor,
  noFrontmatter,
  noType,
  unmapped,
  faded,
  missingPage,
  promotionDue,
  thinSupport,
  orphan,
  crowdedMap,
];
