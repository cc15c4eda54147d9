import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { allowAnswer } from './answer.js';
import { Icon } from './icons.js';
import { PageFacts } from './parts.js';
import { currentRoute, href, pageHref } from './route.js';
import { useCall, useShell } from './state.js';
import { say } from './words.js';

const PAUSE_MS = 90;

/** Suggests pages while words are typed. Enter asks the question, or opens the page that the arrow keys chose. */
export function QuestionBox({ question = '', takesFocus }: { question?: string; takesFocus?: boolean }): VNode {
  const [text, setText] = useState(question);
  const [typed, setTyped] = useState('');
  const [isOpen, setOpen] = useState(false);
  const [chosen, setChosen] = useState(-1);
  const input = useRef<HTMLInputElement>(null);
  const { isPrivate } = useShell();
  const { result } = useCall('suggestions', isOpen && typed ? { typed, private: isPrivate } : undefined);
  const pages = (isOpen && result?.pages) || [];

  useEffect(() => setText(question), [question]);
  useEffect(() => void (takesFocus && input.current?.focus()), [takesFocus]);
  useEffect(() => {
    const timer = setTimeout(() => setTyped(text.trim()), PAUSE_MS);
    return (): void => clearTimeout(timer);
  }, [text]);

  const onSubmit = (event: Event): void => {
    event.preventDefault();
    const page = pages[chosen];
    const q = input.current?.value.trim() ?? '';
    setOpen(false);
    if (!page) allowAnswer(q);
    location.assign(page ? pageHref(page.path) : href('ask', { q, asOf: currentRoute().params.asOf }));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === 'Escape') setOpen(false);
    if (!step || event.isComposing) return;
    event.preventDefault();
    setChosen(Math.max(-1, Math.min(pages.length - 1, chosen + step)));
  };
  const onInput = (): void => {
    setText(input.current?.value ?? '');
    setOpen(true);
    setChosen(-1);
  };

  return (
    <search class="question">
      <form onSubmit={onSubmit}>
        <Icon name="ask" />
        <input
          id="question"
          ref={input}
          value={text}
          placeholder={say('askHint')}
          aria-label={say('askHint')}
          autocomplete="off"
          role="combobox"
          aria-autocomplete="list"
          aria-controls="suggestions"
          aria-expanded={pages.length > 0}
          aria-activedescendant={pages[chosen] && `suggestion-${chosen}`}
          onInput={onInput}
          onKeyDown={onKeyDown}
          onBlur={() => setOpen(false)}
        />
        <button type="submit" class="primary">
          {say('ask')}
        </button>
      </form>
      <div id="suggestions" role="listbox" aria-label={say('pages')} hidden={pages.length === 0}>
        {pages.map((page, at) => (
          <a
            key={page.path}
            id={`suggestion-${at}`}
            role="option"
            tabIndex={-1}
            aria-selected={at === chosen}
            href={pageHref(page.path)}
            onMouseDown={(event) => event.preventDefault()}
          >
            <span class={`dot ${page.tier}`}>{page.title}</span>
            <PageFacts page={page} />
          </a>
        ))}
      </div>
    </search>
  );
}
