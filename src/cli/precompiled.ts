const { existsSync, readFileSync, writeFileSync } = process.getBuiltinModule('node:fs');
const { Script } = process.getBuiltinModule('node:vm');

/** Bytecode holds only for the Node that made it, and V8's own check tells too few of them apart. */
function bytecodeOf(bundle: URL): URL {
  return new URL(`${bundle.href}.${process.version}-${process.platform}-${process.arch}.bin`);
}

function compile(bundle: URL, cachedData?: Buffer): InstanceType<typeof Script> {
  const source = `(function (module, require, bundleUrl) {${readFileSync(bundle, 'utf8')}\n})`;
  return new Script(source, { filename: bundle.href, cachedData });
}

/** Stores the bytecode of every function of a CommonJS bundle beside it. The build calls this. */
export function precompile(bundle: URL): void {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--no-lazy');
  const script = compile(bundle);
  setFlagsFromString('--lazy');
  writeFileSync(bytecodeOf(bundle), script.createCachedData());
}

/** The exports of a bundle. Compiling it would take a tenth of a question's time, and Node 20 keeps no bytecode. */
export function loadBundle<Exports>(bundle: URL): Exports {
  const bytecode = bytecodeOf(bundle);
  const script = compile(bundle, existsSync(bytecode) ? readFileSync(bytecode) : undefined);
  const module = { exports: {} };
  script.runInThisContext()(module, process.getBuiltinModule('node:module').createRequire(bundle), bundle.href);
  return module.exports as Exports;
}
