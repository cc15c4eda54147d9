import type { Failure, Session } from '../app.js';
import type { Calls } from '../calls.js';

export type InputOf<Name extends keyof Calls> = Calls[Name]['input'];
export type ResultOf<Name extends keyof Calls> = Calls[Name]['result'];
type Progress = (step: string) => void;

export class CallError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

export function failureOf(error: unknown): Failure {
  return error instanceof CallError ? error.failure : { code: 'offline', message: String(error) };
}

/** Moves the token out of the address, so that a bookmark, a copied link or a shared screen does not carry it. */
export function keepToken(): void {
  const token = new URLSearchParams(location.search).get('token');
  if (!token) return;
  // Storage is kept apart by port, whereas a cookie would go to every other server on this host.
  localStorage.setItem('token', token);
  history.replaceState(null, '', location.pathname + location.hash);
}

async function request(address: string, init: RequestInit, accept = '*/*'): Promise<Response> {
  const headers = { accept, authorization: `Bearer ${encodeURIComponent(localStorage.getItem('token') ?? '')}` };
  const response = await fetch(`api/${address}`, { ...init, headers });
  if (!response.ok) throw new CallError((await response.json()).error);
  return response;
}

async function follow<Result>(address: string, body: BodyInit, progress: Progress): Promise<Result> {
  const response = await request(address, { method: 'POST', body }, 'application/x-ndjson');
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines.map((text) => JSON.parse(text))) {
      if (line.error) throw new CallError(line.error);
      if (line.result) return line.result;
      progress(line.progress);
    }
  }
  throw new Error('The connection ended early.');
}

export async function call<Name extends keyof Calls>(
  name: Name,
  input: InputOf<Name>,
  progress?: Progress,
): Promise<ResultOf<Name>> {
  const body = JSON.stringify(input);
  return progress ? follow(name, body, progress) : (await request(name, { method: 'POST', body })).json();
}

export async function fetchSession(): Promise<Session> {
  return (await request('session', { method: 'POST' })).json();
}

export function upload(file: File, isPrivate: boolean, progress: Progress): Promise<ResultOf<'ingest'>> {
  return follow(`upload?${new URLSearchParams({ name: file.name, private: String(isPrivate) })}`, file, progress);
}

export async function fetchPicture(page: string, target: string, isPrivate: boolean): Promise<Blob> {
  return (await request(`picture?${new URLSearchParams({ page, target, private: String(isPrivate) })}`, {})).blob();
}
