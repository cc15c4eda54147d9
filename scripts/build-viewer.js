import { build } from 'esbuild';

const CLIENT = 'src/viewer/client';

/** Bundles the web client into dist/viewer, and returns the paths of all that went into it. */
export async function buildViewer() {
  const { metafile } = await build({
    entryPoints: ['main.tsx', 'layout-worker.ts', 'style.css', 'index.html', 'logo.svg'].map(
      (name) => `${CLIENT}/${name}`,
    ),
    outdir: 'dist/viewer',
    bundle: true,
    splitting: true,
    // Shortening the syntax would turn colours into names, and the graph computes with their digits.
    minifyWhitespace: true,
    minifyIdentifiers: true,
    format: 'esm',
    target: ['chrome111', 'firefox121', 'safari16.4'],
    charset: 'utf8',
    loader: { '.html': 'copy', '.svg': 'copy' },
    tsconfig: `${CLIENT}/tsconfig.json`,
    metafile: true,
    logLevel: 'warning',
  });
  return Object.keys(metafile.inputs);
}
