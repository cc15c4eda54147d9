import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Home as Overview } from '../views/home.js';
import { TIERS } from './pages.js';
import { Badge, Card, ClaimLine, Empty, Loaded, PageLink, RetentionCurve, Series, Title } from './parts.js';
import { QuestionBox } from './question-box.js';
import { questionOf } from './review.js';
import { href } from './route.js';
import { CallError, call } from './server.js';
import { useCall, useShell } from './state.js';
import { figure, say } from './words.js';

function Welcome(): VNode {
  return (
    <section class="card welcome">
      <h2>{say('welcome')}</h2>
      <ol>
        {(['welcomeAdd', 'welcomeLink', 'welcomeAsk'] as const).map((step) => (
          <li key={step}>{say(step)}</li>
        ))}
      </ol>
      {useShell().session.mayWrite && (
        <a class="button primary" href={href('add')}>
          {say('addFirst')}
        </a>
      )}
    </section>
  );
}

function Week({ counts: { learned, replaced, disputed, closed }, ...week }: Overview['week']): VNode {
  return (
    <Card title={say('thisWeek')}>
      {learned + replaced + disputed + closed === 0 ? (
        <Empty>{say('quietWeek')}</Empty>
      ) : (
        <p class="facts">{say('weekCounts', learned, replaced, disputed, closed)}</p>
      )}
      {week.replaced.map((claims) => (
        <Series key={claims[0]?.ref} claims={claims} />
      ))}
      <div>
        {week.learned.map((claim) => (
          <ClaimLine key={claim.ref} claim={claim} />
        ))}
      </div>
    </Card>
  );
}

function counting(title: string, count: number): string {
  return count > 0 ? `${title} · ${figure(count)}` : title;
}

function Waiting({ open, openCount, fading, fadingCount }: Overview['rulings']): VNode {
  return (
    <>
      <Card title={counting(say('needsRuling'), openCount)} more={href('review')}>
        {openCount === 0 && <Empty>{say('noRulings')}</Empty>}
        {open.map((ruling) => (
          <div key={ruling.id}>
            <a href={href('review')}>{questionOf(ruling)}</a>
            {[...ruling.claims.map(({ text }) => text), ...ruling.pages.map(({ title }) => title)]
              .slice(0, 2)
              .map((side) => (
                <p key={side} class="beside">
                  {side}
                </p>
              ))}
          </div>
        ))}
      </Card>
      {fadingCount > 0 && (
        <Card title={counting(say('fading'), fadingCount)} more={href('review')}>
          {fading.map(({ page, retention }) => (
            <div key={page.path} class="spark">
              <PageLink page={page} />
              <RetentionCurve of={retention} />
            </div>
          ))}
        </Card>
      )}
    </>
  );
}

async function ingestPending(): Promise<{ change: string | null }> {
  const result = await call('ingest', {});
  const [failed] = result.failed;
  if (failed) throw new CallError({ code: 'bad-input', message: `${failed.raw}: ${failed.reason}` });
  if (result.waiting > 0)
    throw new CallError({
      code: 'busy',
      message: result.judged?.stopped?.reason ?? say('stillWaiting', result.waiting),
    });
  return result;
}

function Pending({ count, first }: Overview['pending']): VNode {
  const { session, act } = useShell();
  const [isBusy, setBusy] = useState(false);
  const ingest = (): void => {
    setBusy(true);
    void act(say('ingested'), ingestPending).then(() => setBusy(false));
  };
  return (
    <Card title={counting(say('pendingSources'), count)}>
      {count === 0 && <Empty>{say('nothingPending')}</Empty>}
      {first.map(({ path, state, note }) => (
        <p key={path} class="facts">
          {path} <Badge word={state === 'stale' ? 'changed' : state} /> {note}
        </p>
      ))}
      {session.mayWrite && first.some(({ state }) => state !== 'missing') && (
        <button type="button" disabled={isBusy} onClick={ingest}>
          {say(isBusy ? 'working' : 'ingestNow')}
        </button>
      )}
    </Card>
  );
}

export function Home(): VNode {
  const { session, isPrivate } = useShell();
  const loading = useCall('home', { private: isPrivate });
  return (
    <>
      <Title>{session.name}</Title>
      <QuestionBox />
      <Loaded of={loading}>
        {({ tiers, tokens, week, recent, rulings, pending }) =>
          TIERS.every((tier) => tier === 'maps' || tiers[tier] === 0) ? (
            <>
              <Welcome />
              {pending.count > 0 && <Pending {...pending} />}
            </>
          ) : (
            <>
              <div class="tiers">
                {TIERS.map((tier) => (
                  <a key={tier} class={`card ${tier}`} href={href('pages', { tier })}>
                    <span class="figure">{figure(tiers[tier])}</span>
                    <span class="dot">{say(tier)}</span>
                  </a>
                ))}
                <p class="card">
                  <span class="figure">{figure(tokens)}</span>
                  <span>{say('tokens')}</span>
                </p>
              </div>
              <div class="board">
                <div>
                  <Week {...week} />
                  {recent.length > 0 && (
                    <Card title={say('recent')} more={href('pages')}>
                      {recent.map((page) => (
                        <div key={page.path}>
                          <PageLink page={page} />
                          <p class="facts">{page.description}</p>
                        </div>
                      ))}
                    </Card>
                  )}
                </div>
                <div>
                  <Waiting {...rulings} />
                  <Pending {...pending} />
                </div>
              </div>
            </>
          )
        }
      </Loaded>
    </>
  );
}
