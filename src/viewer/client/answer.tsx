import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Statement } from '../../operations/ask.js';
import { Badge, Card, Empty, Loaded, Problem } from './parts.js';
import { hrefWith, pageHref } from './route.js';
import { call, failureOf, type ResultOf } from './server.js';
import { type Loading, useShell } from './state.js';
import { say } from './words.js';

/** An answer costs tokens, so coming back to a question, or a live update, does not ask it again. */
const answers = new Map<string, Promise<ResultOf<'ask'>>>();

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

export function Answer({
  question,
  asOf,
  model,
}: {
  question: string;
  asOf: string | undefined;
  model: string;
}): VNode {
  const input = { question, asOf, private: useShell().isPrivate };
  const key = JSON.stringify(input);
  const [loading, setLoading] = useState<Loading<ResultOf<'ask'>>>({ isBusy: true });
  useEffect(() => {
    let isWanted = true;
    const answer = answers.get(key) ?? call('ask', input);
    answers.set(key, answer);
    setLoading({ isBusy: true });
    void answer
      .then(
        (result): Partial<typeof loading> => ({ result }),
        (error): Partial<typeof loading> => ({ failure: failureOf(error) }),
      )
      .then((outcome) => {
        if (!outcome.result?.statements) answers.delete(key);
        if (isWanted) setLoading({ isBusy: false, ...outcome });
      });
    return (): void => {
      isWanted = false;
    };
  }, [key]);
  return (
    <div class="answer" aria-live="polite">
      <Card title={say('answerBy', model)}>
        {loading.isBusy && <progress aria-label={say('working')} />}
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
