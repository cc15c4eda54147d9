import { useEffect, useState } from 'preact/hooks';

export type Params = Record<string, string | undefined>;

/** All that is on screen stands in the address, as `#/view?name=value`, so any state can be bookmarked. */
export interface Route {
  view: string;
  params: Params;
}

export function currentRoute(): Route {
  const [view = '', query = ''] = location.hash.replace(/^#\/?/, '').split(/\?(.*)/);
  return { view: view || 'home', params: Object.fromEntries(new URLSearchParams(query)) };
}

export function href(view: string, params: Params = {}): string {
  const given = Object.entries(params).filter((entry): entry is [string, string] => Boolean(entry[1]));
  const query = new URLSearchParams(given).toString().replaceAll('%2F', '/');
  return `#/${view}${query && `?${query}`}`;
}

/** A link to a page keeps the day that is being looked at. */
export function pageHref(path: string, params: Params = {}): string {
  return href('page', { path, asOf: currentRoute().params.asOf, ...params });
}

/** The present address with some parameters changed. */
export function hrefWith(changes: Params): string {
  const { view, params } = currentRoute();
  return href(view, { ...params, ...changes });
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = (): void => setRoute(currentRoute());
    update();
    addEventListener('hashchange', update);
    return (): void => removeEventListener('hashchange', update);
  }, []);
  return route;
}
