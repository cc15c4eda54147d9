import type { VNode } from 'preact';
import type { Evidence, EvidenceLine } from '../views/evidence.js';
import { Answer } from './answer.js';
import { DayControl } from './day-control.js';
import { ClaimLine, Empty, Loaded, PageFacts, PageLink, Title } from './parts.js';
import { QuestionBox } from './question-box.js';
import type { Params } from './route.js';
import { useCall, useShell } from './state.js';
import { say, sayOr } from './words.js';

function Line({ text, claim, beside }: EvidenceLine): VNode {
  if (text.startsWith('§ ')) return <h3>{text.slice('§ '.length)}</h3>;
  if (!claim) return text.includes('```') ? <pre class="excerpt">{text}</pre> : <p class="excerpt">{text}</p>;
  return (
    <>
      <ClaimLine claim={claim} />
      {beside.map((other) => (
        <div key={other.text} class="beside">
          {other.label !== 'was' && <span class="badge disputed">{sayOr(other.label)}</span>}
          {other.claim ? <ClaimLine claim={other.claim} /> : ` ${other.text}`}
        </div>
      ))}
    </>
  );
}

function Found({ pages, unmatched, withheld }: Evidence): VNode {
  return (
    <>
      <p class="facts" role="status">
        <span>{pages.length > 0 ? say('evidenceFrom', pages.length) : say('notInWiki')}</span>
        {unmatched.length > 0 && <span>{say('unmatched', unmatched.join(', '))}</span>}
        {withheld && <span>{say('withheld')}</span>}
      </p>
      {pages.map((page) => (
        <section key={page.path} class="card evidence">
          <div class="row">
            <h2>
              <PageLink page={page} />
            </h2>
            <PageFacts page={page} />
          </div>
          {page.lines.map((line, at) => (
            <Line key={at} {...line} />
          ))}
        </section>
      ))}
    </>
  );
}

export function Ask({ q: question, asOf }: Params): VNode {
  const { isPrivate, session } = useShell();
  const loading = useCall('evidence', question ? { question, asOf, private: isPrivate } : undefined);
  return (
    <>
      <div class="toolbar">
        <Title>{say('ask')}</Title>
        <DayControl asOf={asOf} />
      </div>
      <QuestionBox question={question} takesFocus={!question} />
      {!question && <Empty>{say('askIntro')}</Empty>}
      {question && session.model && (
        <Answer key={`${question} ${asOf}`} question={question} asOf={asOf} model={session.model} />
      )}
      <Loaded of={loading}>{(evidence) => <Found {...evidence} />}</Loaded>
    </>
  );
}
