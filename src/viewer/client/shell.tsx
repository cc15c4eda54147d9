import type { VNode } from 'preact';
import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import type { Failure, Session } from '../app.js';
import { Add } from './add.js';
import { Ask } from './ask.js';
import { ClaimPanel } from './claim-panel.js';
import { GraphView } from './graph.js';
import { History } from './history.js';
import { Home } from './home.js';
import { Icon, type IconName } from './icons.js';
import { Page } from './page.js';
import { Pages } from './pages.js';
import { failureText, Problem } from './parts.js';
import { Review } from './review.js';
import { href, type Params, useRoute } from './route.js';
import { call, failureOf, fetchSession } from './server.js';
import { type Notice, type Shell, ShellContext, useKeys, useStored } from './state.js';
import { say, setLanguage } from './words.js';

const VIEWS: Record<string, (params: Params) => VNode> = {
  home: Home,
  ask: Ask,
  pages: Pages,
  page: Page,
  graph: GraphView,
  review: Review,
  history: History,
  add: Add,
};
const MENU = ['home', 'ask', 'pages', 'graph', 'review', 'history', 'add'] as const;
const POLL_MS = 2000;
const NOTICE_MS = 15_000;

/** Asks the server for its state while the tab is in view. A new version makes every view read again. */
function useSession(): { session?: Session; failure?: Failure; poll(): Promise<void> } {
  const [session, setSession] = useState<Session>();
  const [failure, setFailure] = useState<Failure>();
  const poll = useCallback(async (): Promise<void> => {
    try {
      const fresh = await fetchSession();
      setSession((known) => (JSON.stringify(known) === JSON.stringify(fresh) ? known : fresh));
      setFailure(undefined);
    } catch (error) {
      setFailure(failureOf(error));
    }
  }, []);
  useEffect(() => {
    const again = async (isFirst = false): Promise<void> => {
      if (isFirst || !document.hidden) await poll();
      setTimeout(() => again(), POLL_MS);
    };
    void again(true);
  }, [poll]);
  return { session, failure, poll };
}

function goToQuestion(): void {
  const box = document.getElementById('question');
  if (box) box.focus();
  else location.assign(href('ask'));
}

function Switch({
  icon,
  label,
  isOn,
  onClick,
}: {
  icon: IconName;
  label: string;
  isOn?: boolean;
  onClick(): void;
}): VNode {
  return (
    <button type="button" class="quiet" aria-label={label} title={label} aria-pressed={isOn} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

export function App(): VNode {
  const { view, params } = useRoute();
  const { session, failure, poll } = useSession();
  const [storedLanguage, storeLanguage] = useStored('language');
  const [theme, storeTheme] = useStored('theme');
  const [isPrivate, setPrivate] = useState(false);
  const [writes, setWrites] = useState(0);
  const [notice, setNotice] = useState<Notice>();
  const main = useRef<HTMLElement>(null);

  const language = setLanguage(storedLanguage ?? session?.language ?? navigator.language);
  const isDark = theme ? theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  document.documentElement.dataset.theme = isDark ? 'dark' : 'light';

  const refresh = (): void => void poll().then(() => setWrites((count) => count + 1));
  const act: Shell['act'] = async (done, write) => {
    try {
      setNotice({ text: done, change: (await write()).change });
    } catch (error) {
      setNotice({ text: failureText(failureOf(error)) });
    }
    refresh();
  };
  const change = notice?.change;
  const undo = change
    ? (): void => void act(say('undone'), () => call('undo', { id: change }).then(() => ({ change: null })))
    : undefined;

  useKeys({ Slash: goToQuestion, KeyU: undo });
  useEffect(() => {
    const timer = setTimeout(() => setNotice(undefined), NOTICE_MS);
    return (): void => clearTimeout(timer);
  }, [notice]);
  // A screen reader must start again at the top of a new view, as it would on a new page.
  useEffect(() => {
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [view, params.path, params.part]);

  if (!session)
    return (
      <main class="locked" aria-busy={!failure}>
        <img src="logo.svg" alt="" width="48" />
        <h1>llmwiki</h1>
        {failure ? <Problem failure={failure} /> : <p class="empty">{say('reading')}</p>}
      </main>
    );
  const View = (Object.hasOwn(VIEWS, view) && VIEWS[view]) || Home;
  return (
    <ShellContext.Provider value={{ session, isPrivate: isPrivate || undefined, isDark, writes, act, refresh }}>
      <div class={params.claim ? 'shell with-panel' : 'shell'} key={language}>
        <header class="side">
          <button type="button" class="skip" onClick={() => main.current?.focus()}>
            {say('skip')}
          </button>
          <a class="brand" href={href('home')}>
            <img src="logo.svg" alt="" width="28" height="28" />
            <span>{session.name}</span>
          </a>
          <nav aria-label={say('menu')}>
            {MENU.filter((name) => name !== 'add' || session.mayWrite).map((name) => (
              <a
                key={name}
                href={href(name)}
                aria-current={name === (view === 'page' ? 'pages' : view) ? 'page' : undefined}
              >
                <Icon name={name} />
                <span>{say(name)}</span>
              </a>
            ))}
          </nav>
          <div class="switches">
            <button
              type="button"
              class="quiet"
              lang={language === 'ko' ? 'en' : 'ko'}
              onClick={() => storeLanguage(language === 'ko' ? 'en' : 'ko')}
            >
              {language === 'ko' ? 'English' : '한국어'}
            </button>
            <Switch
              icon="moon"
              label={say('darkTheme')}
              isOn={isDark}
              onClick={() => storeTheme(isDark ? 'light' : 'dark')}
            />
            {session.maySeePrivate && (
              <Switch icon="lock" label={say('showPrivate')} isOn={isPrivate} onClick={() => setPrivate(!isPrivate)} />
            )}
            {!session.mayWrite && <span class="badge">{say('readOnly')}</span>}
          </div>
        </header>
        <main ref={main} tabIndex={-1} class={`view-${view}`}>
          {failure && <Problem failure={failure} />}
          <View key={`${view} ${params.path}`} {...params} />
        </main>
        {params.claim && <ClaimPanel claim={params.claim} asOf={params.asOf} />}
        <div class="notice" role="status">
          {notice && (
            <p>
              {notice.text}
              {undo && (
                <button type="button" onClick={undo}>
                  {say('undo')} <kbd>U</kbd>
                </button>
              )}
            </p>
          )}
        </div>
      </div>
    </ShellContext.Provider>
  );
}
