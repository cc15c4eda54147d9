import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Ruling, Rulings } from '../views/rulings.js';
import { Badge, ClaimLine, Empty, Loaded, PageFacts, PageLink, RetentionCurve, Title } from './parts.js';
import { call } from './server.js';
import { useCall, useKeys, useShell } from './state.js';
import { say, type Word } from './words.js';

const QUESTIONS: Record<Ruling['question'], Word> = {
  dispute: 'ruleDispute',
  same: 'ruleSame',
  series: 'ruleSeries',
  merge: 'ruleMerge',
  missing: 'ruleMissing',
};
const CHOICES: Record<string, [key: string, label: Word]> = {
  accept: ['Y', 'accept'],
  reject: ['N', 'reject'],
  all: ['B', 'allHold'],
};

export function questionOf({ question, target = '' }: Ruling): string {
  return say(QUESTIONS[question], target);
}

/** A button that one key also presses, while its item is the chosen one. */
function Choice({
  letter,
  label,
  isChosen,
  run,
}: {
  letter: string;
  label: Word;
  isChosen: boolean;
  run(): void;
}): VNode | null {
  const { mayWrite } = useShell().session;
  useKeys({ [/\d/.test(letter) ? `Digit${letter}` : `Key${letter}`]: isChosen && mayWrite ? run : undefined });
  if (!mayWrite) return null;
  return (
    <button type="button" onClick={run} aria-keyshortcuts={isChosen ? letter : undefined}>
      {say(label)} {isChosen && <kbd>{letter}</kbd>}
    </button>
  );
}

function OpenRuling({ ruling, isChosen }: { ruling: Ruling; isChosen: boolean }): VNode {
  const { act } = useShell();
  const rule = (choice: string) => (): void =>
    void act(say('ruled'), () => call('resolve', { target: ruling.id, choice }));
  return (
    <>
      <h3>{questionOf(ruling)}</h3>
      <div class="sides">
        {ruling.claims.map((claim, at) => (
          <div key={claim.ref}>
            <ClaimLine claim={claim} />
            {claim.quote && claim.quote !== claim.text && <q class="beside">{claim.quote}</q>}
            {ruling.choices.includes(claim.id) && (
              <Choice letter={String(at + 1)} label="holds" isChosen={isChosen} run={rule(claim.id)} />
            )}
          </div>
        ))}
        {ruling.pages.map((page) => (
          <div key={page.path}>
            <strong>
              <PageLink page={page} />
            </strong>
            <p>{page.description}</p>
            <PageFacts page={page} />
          </div>
        ))}
      </div>
      <p class="choices">
        {Object.entries(CHOICES).map(
          ([choice, [letter, label]]) =>
            ruling.choices.includes(choice) && (
              <Choice key={choice} letter={letter} label={label} isChosen={isChosen} run={rule(choice)} />
            ),
        )}
      </p>
    </>
  );
}

function Fading({ page, retention, isChosen }: Rulings['fading'][number] & { isChosen: boolean }): VNode {
  const { act } = useShell();
  const confirm = (): void => void act(say('confirmed', page.title), () => call('confirm', { slugs: [page.path] }));
  return (
    <div class="fading">
      <div>
        <strong>
          <PageLink page={page} />
        </strong>
        <p class="empty">{page.description}</p>
        <p class="facts">
          <Badge word={retention.band} />
          {say('retained', Math.round(retention.retention * 100), retention.lastConfirmed)}
        </p>
      </div>
      <RetentionCurve of={retention} />
      <Choice letter="C" label="confirm" isChosen={isChosen} run={confirm} />
    </div>
  );
}

function Queue({ open, openCount, fading, fadingCount }: Rulings): VNode {
  const [wanted, setWanted] = useState(0);
  const last = open.length + fading.length - 1;
  const chosen = Math.max(0, Math.min(wanted, last));
  useKeys({ KeyJ: () => setWanted(Math.min(last, chosen + 1)), KeyK: () => setWanted(Math.max(0, chosen - 1)) });
  useEffect(() => {
    const item = document.querySelector<HTMLElement>('.ruling.chosen');
    if (!item?.contains(document.activeElement)) item?.focus();
  }, [chosen, last]);
  const card = (key: string, at: number, content: VNode): VNode => (
    <section
      key={key}
      class={at === chosen ? 'card ruling chosen' : 'card ruling'}
      tabIndex={-1}
      onFocusIn={() => setWanted(at)}
    >
      {content}
    </section>
  );
  return (
    <div class="rulings">
      <h2>
        {say('needsRuling')}
        {openCount > 0 && ` · ${openCount}`}
      </h2>
      {open.map((ruling, at) => card(ruling.id, at, <OpenRuling ruling={ruling} isChosen={at === chosen} />))}
      {openCount === 0 && <Empty>{say('noRulings')}</Empty>}
      {openCount > open.length && <Empty>{say('andMore', openCount - open.length)}</Empty>}
      <h2>
        {say('fading')}
        {fadingCount > 0 && ` · ${fadingCount}`}
      </h2>
      {fading.map((item, at) =>
        card(item.page.path, open.length + at, <Fading {...item} isChosen={open.length + at === chosen} />),
      )}
      {fadingCount === 0 && <Empty>{say('noFading')}</Empty>}
      {fadingCount > fading.length && <Empty>{say('andMore', fadingCount - fading.length)}</Empty>}
    </div>
  );
}

export function Review(): VNode {
  const loading = useCall('rulings', {});
  return (
    <>
      <div class="toolbar">
        <Title>{say('review')}</Title>
        <p class="facts keys">
          <span>
            <kbd>J</kbd> <kbd>K</kbd> {say('toMove')}
          </span>
        </p>
      </div>
      <Loaded of={loading}>{(rulings) => <Queue {...rulings} />}</Loaded>
    </>
  );
}
