import { parsePatch } from 'diff';
import type { VNode } from 'preact';
import { Badge, Empty, Loaded, Title } from './parts.js';
import { href, type Params } from './route.js';
import { call } from './server.js';
import { useCall, useShell } from './state.js';
import { moment, say } from './words.js';

const MOST_CHANGES = 100;
const MOST_FILES = 200;
const MOST_LINES = 400;
const OPEN_FILES = 6;
const LINE_KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'gap' };

function filesOf(diff: string): { path: string; lines: string[] }[] {
  return (diff ? parsePatch(diff) : []).map(({ oldFileName = '', newFileName = '', hunks }) => ({
    path: (newFileName === '/dev/null' ? oldFileName : newFileName).replace(/^[ab]\//, ''),
    lines: hunks.flatMap((hunk) => [`@@ ${hunk.newStart}`, ...hunk.lines]),
  }));
}

function Diff({ diff }: { diff: string }): VNode {
  const files = filesOf(diff);
  return (
    <>
      {files.slice(0, MOST_FILES).map(({ path, lines }, at) => (
        <details class="diff" key={path} open={at < OPEN_FILES}>
          <summary>
            {path}
            <span class="added">+{lines.filter((line) => line[0] === '+').length}</span>
            <span class="removed">−{lines.filter((line) => line[0] === '-').length}</span>
          </summary>
          <pre>
            {lines.slice(0, MOST_LINES).map((line, number) => (
              <span key={number} class={LINE_KINDS[line[0] ?? '']}>
                {line}
              </span>
            ))}
            {lines.length > MOST_LINES && <span class="gap">{say('andMore', lines.length - MOST_LINES)}</span>}
          </pre>
        </details>
      ))}
      {files.length > MOST_FILES && <Empty>{say('andMore', files.length - MOST_FILES)}</Empty>}
    </>
  );
}

/** A diff can hold confidential text, so it is only drawn for a change that the person chose. */
function Change({ id }: { id: string }): VNode {
  const loading = useCall('history', { id });
  return <Loaded of={loading}>{({ diff = '' }) => <Diff diff={diff} />}</Loaded>;
}

export function History({ id }: Params): VNode {
  const { session, act } = useShell();
  const loading = useCall('history', { limit: MOST_CHANGES });
  return (
    <>
      <Title>{say('history')}</Title>
      <Loaded of={loading}>
        {({ changes }) =>
          changes.length === 0 ? (
            <Empty>{say('noChanges')}</Empty>
          ) : (
            <ol class="changes">
              {changes.map((change) => (
                <li key={change.id} class="card">
                  <div class="row">
                    <strong>{change.label}</strong>
                    <span class="facts">
                      <time>{moment(change.at)}</time>
                      <span>{say('files', change.files)}</span>
                      {change.about.length > 0 && <span>{change.about.join(', ')}</span>}
                      <code>{change.id}</code>
                      <Badge word={change.undoneBy !== null && 'undone'} />
                    </span>
                    {session.maySeePrivate && (
                      <a
                        class="button"
                        href={href('history', { id: change.id === id ? undefined : change.id })}
                        aria-expanded={change.id === id}
                      >
                        {say('diff')}
                      </a>
                    )}
                    {session.mayWrite && (
                      <button
                        type="button"
                        disabled={change.undoneBy !== null}
                        onClick={() => act(say('undone'), () => call('undo', { id: change.id }))}
                      >
                        {say('undo')}
                      </button>
                    )}
                  </div>
                  {change.id === id && <Change id={id} />}
                </li>
              ))}
            </ol>
          )
        }
      </Loaded>
    </>
  );
}
