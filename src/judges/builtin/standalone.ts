import { VERBS } from './vocabulary.js';

const CONNECTIVES = [
  /^(?:However|Moreover|Furthermore|Additionally|In addition|Also|Therefore|Thus|Hence|Meanwhile|Nevertheless|Nonetheless|Consequently|Similarly|Likewise|Indeed|In fact|Finally|Still|So|As a result|In turn|In contrast|By contrast|On the other hand|For example|For instance|Of course|In other words), /,
  /^(?:But|And|Yet|Thus|Therefore) /,
  /^(?:그러나|하지만|그리고|그래서|그런데|따라서|그러므로|그리하여|또한|또|한편|아울러|게다가|반면에?|즉|다만|특히|결국|예를 들어|그럼에도(?: 불구하고)?),? /,
  /^(?:しかし|また|そして|但是|然而|此外)[、，]|^Однако,? /,
];

const POINTS_BACK = [
  /^(?:it|its|this|that|these|those|they|their|he|she|his|her|such|here|then|instead|otherwise|another|others)\b/i,
  /^(?:both(?! \S+ and)|the (?:latter|former|same|other|rest)|not an?)\b/i,
  // A pronoun or a demonstrative that comes before any name which it could stand for.
  /^\p{Lu}\p{Ll}*,? (?:[\p{Ll}\d]+,? ){0,4}(?:he|she|his|her|these|this(?! (?:week|month|year|quarter|sprint)))\b/u,
  /^(?:In|On|At|By|After|Before|During|Since|When) [^,]{1,25}, (?:he|she|they|it) |^\w+ of them\b/,
  /^(?:\S*[^은는이가\s] ){0,3}(?:그|그녀|그들|이들|이것|그것|이곳|그곳|이때|그때)(?:[은는이가을를의도]|에게|에서|에)는? /,
  /^(?:이|그|이는|이를|이에|이로|이로써|이와|이후|이런|그런|이러한|그러한|이렇게|그렇게|이처럼|여기서|여기에|이어|이건|그건|그게|이게|해당|같은 해) /,
  /^(?:これ|それ|この|その|彼|[它她他这该])|^(?:Он|Она|Оно|Они|Это|Его|Её|Их) /,
];
/** These only look as if they pointed back. */
const POINTS_NOWHERE =
  /^This (?:week|month|year|quarter|sprint)\b|^It (?:(?:is|was) (?:\w+ )?(?:decided|agreed|important|possible|necessary|estimated|believed) (?:to|that)|takes)\b/;

/** A sentence without the "However," that tied it to the one before. */
export function withoutConnective(sentence: string): string {
  return CONNECTIVES.reduce((text, connective) => text.replace(connective, ''), sentence);
}

/** Whether a sentence leans on the one before it, by a pronoun or, as in "Supports plug-ins.", by having no subject. */
export function isDangling(sentence: string, position: number): boolean {
  const verb = /^([A-Z][a-z]+s) (?!(?:are|were|have|can|of)\b)/.exec(sentence)?.[1];
  if (position > 0 && verb && VERBS.has(verb.toLowerCase())) return true;
  return POINTS_BACK.some((pattern) => pattern.test(sentence)) && !POINTS_NOWHERE.test(sentence);
}
