import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Failure } from '../app.js';
import { Icon } from './icons.js';
import { Badge, Empty, Problem, Title } from './parts.js';
import { pageHref } from './route.js';
import { CallError, call, failureOf, type ResultOf, upload } from './server.js';
import { useShell } from './state.js';
import { say } from './words.js';

interface Job {
  id: symbol;
  name: string;
  step?: string;
  result?: ResultOf<'ingest'>;
  failure?: Failure;
}

type Work = (progress: (step: string) => void) => Promise<ResultOf<'ingest'>>;

function Outcome({
  result: { ingested, recognised, warnings, notes, failed, judged },
}: {
  result: ResultOf<'ingest'>;
}): VNode {
  const pages = [...ingested, ...recognised];
  const remarks = [...notes.map(({ note }) => note), ...warnings, ...(judged?.stopped ? [judged.stopped.reason] : [])];
  return (
    <>
      {pages.map(({ raw, slug }) => (
        <p key={slug} class="done">
          <Icon name="tick" /> {say('ingestedAs')}{' '}
          {raw.startsWith('raw/private/') ? <Badge word="confidential" /> : <a href={pageHref(slug)}>{slug}</a>}
        </p>
      ))}
      {remarks.map((remark) => (
        <p key={remark} class="facts">
          {remark}
        </p>
      ))}
      {failed.map(({ raw, reason }) => (
        <Problem key={raw} failure={{ code: 'bad-input', message: `${raw}: ${reason}` }} />
      ))}
      {pages.length + remarks.length + failed.length === 0 && <p class="facts">{say('nothingNew')}</p>}
    </>
  );
}

/** Runs one job after another, and keeps the list of how each is doing. */
function useJobs(): [Job[], (name: string, work: Work) => void] {
  const [jobs, setJobs] = useState<Job[]>([]);
  const last = useRef(Promise.resolve());
  const { refresh } = useShell();
  const start = (name: string, work: Work): void => {
    const id = Symbol(name);
    const update = (news: Partial<Job>): void =>
      setJobs((all) => all.map((job) => (job.id === id ? { ...job, ...news } : job)));
    setJobs((all) => [{ id, name }, ...all]);
    last.current = last.current
      .then(() => work((step) => update({ step })))
      .then(
        (result) => update({ result }),
        (error) => update({ failure: failureOf(error) }),
      )
      .then(refresh);
  };
  return [jobs, start];
}

export function Add(): VNode {
  const { session } = useShell();
  const [jobs, start] = useJobs();
  const [isOver, setOver] = useState(false);
  const [isPrivate, setPrivate] = useState(false);
  const [address, setAddress] = useState('');

  const addFiles = (files: FileList | null | undefined): void => {
    const tooLarge = new CallError({ code: 'limit', message: say('tooLarge', session.maxUploadBytes / 2 ** 20) });
    for (const file of files ?? [])
      start(file.name, (progress) =>
        file.size > session.maxUploadBytes ? Promise.reject(tooLarge) : upload(file, isPrivate, progress),
      );
  };
  const onDrag = (event: DragEvent): void => {
    event.preventDefault();
    setOver(event.type === 'dragover');
    if (event.type === 'drop') addFiles(event.dataTransfer?.files);
  };
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    start(address, (progress) => call('ingest', { paths: [address], private: isPrivate }, progress));
    setAddress('');
  };

  if (!session.mayWrite)
    return (
      <>
        <Title>{say('add')}</Title>
        <Empty>{say('readOnly')}</Empty>
      </>
    );
  return (
    <>
      <Title>{say('add')}</Title>
      <label class={isOver ? 'drop over' : 'drop'} onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
        <Icon name="add" />
        <strong>{say('drop')}</strong>
        <span class="facts">{say('formats')}</span>
        <input
          type="file"
          multiple
          onChange={({ currentTarget }) => {
            addFiles(currentTarget.files);
            currentTarget.value = '';
          }}
        />
      </label>
      {session.maySeePrivate && (
        <label class="check">
          <input type="checkbox" checked={isPrivate} onChange={() => setPrivate(!isPrivate)} /> {say('keepPrivate')}
        </label>
      )}
      <form class="row" onSubmit={onSubmit}>
        <input
          type="url"
          required
          value={address}
          placeholder="https://…"
          aria-label={say('address')}
          onInput={({ currentTarget }) => setAddress(currentTarget.value)}
        />
        <button type="submit" class="primary">
          {say('addAddress')}
        </button>
      </form>
      <div class="jobs" aria-live="polite">
        {jobs.map(({ id, name, step, result, failure }) => (
          <div key={id} class="card">
            <strong>{name}</strong>
            {failure && <Problem failure={failure} />}
            {result && <Outcome result={result} />}
            {!failure && !result && (
              <p class="facts">
                <progress aria-label={say('working')} /> {step ?? say('working')}
              </p>
            )}
          </div>
        ))}
      </div>
    </>
  );
}
