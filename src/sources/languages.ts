/** The fence language of each source code extension. */
export const LANGUAGES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    bash: 'sh bash zsh',
    c: 'c h',
    clojure: 'clj',
    cpp: 'cc cpp cxx hpp',
    csharp: 'cs',
    css: 'css scss less',
    dart: 'dart',
    diff: 'diff patch',
    dockerfile: 'dockerfile',
    elixir: 'ex exs',
    go: 'go',
    graphql: 'graphql',
    groovy: 'groovy gradle',
    haskell: 'hs',
    hcl: 'tf hcl',
    html: 'vue svelte',
    java: 'java',
    javascript: 'js mjs cjs jsx',
    json: 'json',
    julia: 'jl',
    kotlin: 'kt kts',
    latex: 'tex',
    lua: 'lua',
    makefile: 'makefile mk',
    perl: 'pl',
    php: 'php',
    powershell: 'ps1',
    protobuf: 'proto',
    python: 'py',
    r: 'r',
    ruby: 'rb',
    rust: 'rs',
    scala: 'scala',
    sql: 'sql',
    swift: 'swift',
    toml: 'toml',
    typescript: 'ts mts cts tsx',
    xml: 'xml',
    yaml: 'yaml yml',
    zig: 'zig',
  }).flatMap(([language, extensions]) => extensions.split(' ').map((extension) => [extension, language] as const)),
);

const NAMES = new Set(LANGUAGES.values());

/** Only known languages pass, because plugins run the blocks of others, such as `dataviewjs`. */
export function fenceLanguage(label: string): string {
  const name = label.toLowerCase();
  return NAMES.has(name) ? name : (LANGUAGES.get(name) ?? '');
}

/** In lower case. A name without a dot, such as Makefile, is its own extension. */
export function extensionOf(name: string): string {
  const base = name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1).toLowerCase();
  if (base === 'makefile' || base === 'dockerfile') return base;
  return base.includes('.') ? base.slice(base.lastIndexOf('.') + 1) : '';
}
