import type { ClaimKind, ExtractedClaim } from '../../memory/extraction.js';
import type { Note } from '../../memory/note.js';
import { type Item, type Minutes, mapParts, type Part } from '../../tasks/minutes-checks.js';
import { readTurns } from '../../tasks/turns.js';
import { extractBuiltin } from './extract.js';

const PART_OF: Partial<Record<ClaimKind, Part>> = { decision: 'decisions', action: 'actions', question: 'open' };
/** A turn that another speaker's "mm-hmm" cut off ends in a comma, and still states something. */
const CUT_OFF = /,$/;
const UNCLEAR = /[[({](?:inaudible|unclear|crosstalk|gap|안 ?들림|불명확)[\])}]/i;
const PUT_OFF =
  /\b(?:not (?:yet )?(?:decided|settled)|(?:decide|discuss|come back to|revisit) (?:\w+ ){0,3}(?:later|next)|(?:still|remains) open|postpone|put off)\b|보류|미정|다음에 (?:다시 )?(?:논의|정하|결정)|아직 (?:결정|정하)/i;

function partOf({ kind = 'fact', text, quotes }: ExtractedClaim): Part {
  if (PUT_OFF.test(text)) return 'open';
  return PART_OF[kind] ?? (UNCLEAR.test(quotes.join(' ')) ? 'check' : 'discussion');
}

function itemOf({ kind, text, quotes: [quote = ''], holder, due }: ExtractedClaim): Item {
  return kind === 'action' ? { text, quote, owner: holder, due } : { text, quote, speaker: holder };
}

/** Minutes without a model: the telling sentences of a transcript, sorted by their wording. */
export function minutesBuiltin(transcript: Note): Minutes {
  // Whatever form the transcript has, the judge gets the one that it knows as speech.
  const body = readTurns(transcript.sourceText.text)
    .filter(({ said }) => said)
    .map(
      ({ time = '00:00', speaker, said }) => `[${time}] ${speaker ? `${speaker}: ` : ''}${said.replace(CUT_OFF, '.')}`,
    )
    .join('\n\n');
  const { summary, claims } = extractBuiltin({ title: '', aliases: [], body, knownTopic: () => undefined });
  return { summary, ...mapParts((part) => claims.filter((claim) => partOf(claim) === part).map(itemOf)) };
}
