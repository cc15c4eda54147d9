import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { Failure, Session } from '../app.js';
import type { Calls } from '../calls.js';
import { call, failureOf, type InputOf, type ResultOf } from './server.js';

export interface Notice {
  text: string;
  /** A change that can be taken back. */
  change?: string | null;
}

export interface Shell {
  session: Session;
  /** Confidential material is shown. It is `undefined` and not false, so that it drops out of a request. */
  isPrivate: true | undefined;
  isDark: boolean;
  /** Rises with each write of our own, some of which change nothing that the index holds. */
  writes: number;
  /** Runs a write, tells how it went and offers to undo it. */
  act(done: string, write: () => Promise<{ change: string | null }>): Promise<void>;
  refresh(): void;
}

export const ShellContext = createContext<Shell | undefined>(undefined);

export function useShell(): Shell {
  return useContext(ShellContext) as Shell;
}

export interface Loading<Result> {
  /** The last result, which stays while the next one loads. */
  result?: Result;
  failure?: Failure;
  isBusy: boolean;
}

/** Reads from the server, and again whenever the input or the vault changes. No input means no call. */
export function useCall<Name extends keyof Calls>(
  name: Name,
  input: InputOf<Name> | undefined,
): Loading<ResultOf<Name>> {
  const { session, writes } = useShell();
  const key = JSON.stringify(input);
  const [state, setState] = useState<{ key?: string; result?: ResultOf<Name>; failure?: Failure }>({});
  useEffect(() => {
    let isWanted = true;
    if (input === undefined) setState({});
    else
      call(name, input).then(
        (result) => isWanted && setState({ key, result }),
        (error) => isWanted && setState({ key, failure: failureOf(error) }),
      );
    return (): void => {
      isWanted = false;
    };
  }, [name, key, session.version, session.today, writes]);
  return { result: state.result, failure: state.failure, isBusy: state.key !== key };
}

/** A choice that this browser remembers. */
export function useStored(name: string): [string | null, (value: string) => void] {
  const [value, setValue] = useState(() => localStorage.getItem(name));
  const store = (chosen: string): void => {
    localStorage.setItem(name, chosen);
    setValue(chosen);
  };
  return [value, store];
}

/** Single keys, by `KeyboardEvent.code` so that they also work while a Korean layout is on. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const isTyping = (event.target as Element).matches('input, textarea, select');
      const action = latest.current[event.code];
      if (!action || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', onKey);
    return (): void => removeEventListener('keydown', onKey);
  }, []);
}
