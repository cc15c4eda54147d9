import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Statement } from '../../operations/ask.js';
import { Badge, Card, Empty, Loaded, Problem } from './parts.js';
import { hrefWith, pageHref } from './route.js';
import { call, failureOf, type ResultOf } from './server.js';
import { type Loading, useShell } from './state.js';
import { say } from './words.js';

/** An answer costs tokens, so coming back to a question, or a live update, does not ask it again. */
const answers = new Map<string, { answer: Promise<ResultOf<'ask'>>; version: number }>();

const submitted = new Set<string>();

function Statements({ statements }: { statements: Statement[] }): VNode {
  const refs = [...new Set(statements.flatMap(({ citations }) => citations.map(({ ref }) => ref)))];
  return (
    <>
      {statements.map(({ text, citations }) => (
        <p key={text}>
          {text}
          {citations.map(({ ref }) => (
            <a
              key={ref}
              class="citation"
              title={ref}
              href={ref.includes('#^') ? hrefWith({ claim: ref }) : pageHref(ref)}
            >
              {refs.indexOf(ref) + 1}
            </a>
          ))}{' '}
          <Badge word={citations.some(({ disputed }) => disputed) && 'disputed'} />
        </p>
      ))}
    </>
  );
}

/** Any site can link to a question here, so only one that the person submitted may spend tokens unasked. */
export function allowAnswer(question: string): void {
  submitted.add(question);
}

export function Answer({
  question,
  asOf,
  model,
}: {
  question: string;
  asOf: string | undefined;
  model: string;
}): VNode {
  const [loading, setLoading] = useState<Loading<ResultOf<'ask'>>>();
  const key = JSON.stringify([question, asOf]);
  const { version } = useShell().session;
  const isOutdated = (answers.get(key)?.version ?? version) !== version;
  const ask = (anew: boolean): void => {
    const asked = (!anew && answers.get(key)) || { answer: call('ask', { question, asOf }), version };
    answers.set(key, asked);
    setLoading({ isBusy: true });
    const settle = (outcome: Omit<Loading<ResultOf<'ask'>>, 'isBusy'>): void => {
      if (!outcome.result?.statements) answers.delete(key);
      setLoading({ isBusy: false, ...outcome });
    };
    asked.answer.then(
      (result) => settle({ result }),
      (error) => settle({ failure: failureOf(error) }),
    );
  };
  useEffect(() => {
    if (submitted.delete(question)) ask(isOutdated);
    else if (answers.has(key)) ask(false);
  }, []);
  const askButton = (
    <button type="button" onClick={() => ask(true)}>
      {say('askModel', model)}
    </button>
  );
  if (!loading) return <p>{askButton}</p>;
  return (
    <div class="answer" aria-live="polite">
      <Card title={say('answerBy', model)}>
        {loading.isBusy && <progress aria-label={say('working')} />}
        {isOutdated && !loading.isBusy && (
          <p class="facts">
            {say('answerOutdated')} {askButton}
          </p>
        )}
        <Loaded of={loading}>
          {({ statements = [], found, missing, failure, notes }) => (
            <>
              <Statements statements={statements} />
              {!found && <Empty>{say('notInWiki')}</Empty>}
              {found && missing && <Empty>{say('notAnswered', missing)}</Empty>}
              {failure && <Problem failure={{ code: 'model', message: failure }} />}
              <p class="facts">{notes.join(' ') || undefined}</p>
            </>
          )}
        </Loaded>
      </Card>
    </div>
  );
}
