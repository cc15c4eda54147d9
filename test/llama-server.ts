import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const WIDTH = 32;
const ALIGNMENT = 32;
/** Each byte is a token, so a task needs several times its usual context. */
const CONTEXT = 65_536;
const SPECIAL_TOKENS = ['<unk>', '<s>', '</s>'];
const BYTES = Array.from({ length: 256 }, (_, byte) => byte);
const [UINT32, INT32, FLOAT32, BOOLEAN, STRING, ARRAY] = [4, 5, 6, 7, 8, 9];

const u32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const f32 = (values: number[]): Buffer => Buffer.from(Float32Array.from(values).buffer);
const text = (value: string): Buffer => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const field = (name: string, type: number, value: Buffer): Buffer => Buffer.concat([text(name), u32(type), value]);
const list = (type: number, items: Buffer[]): Buffer => Buffer.concat([u32(type), u64(items.length), ...items]);

/** Quotes and closing brackets are likely, so that whatever the grammar allows ends soon. */
function logit(byte: number): number {
  const character = String.fromCharCode(byte);
  if ('"]}'.includes(character)) return 4;
  if (character === ',' || character === '{') return 3.5;
  return /[!-[^-~]/.test(character) ? 0 : -20;
}

function metadata(): Buffer[] {
  const tokens = [...SPECIAL_TOKENS, ...BYTES.map((byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`)];
  const kinds = [2, 3, 3, ...BYTES.map(() => 6)]; // unknown, control, byte
  const sizes = { context_length: CONTEXT, embedding_length: WIDTH, feed_forward_length: WIDTH, block_count: 1 };
  return [
    field('general.architecture', STRING, text('llama')),
    ...Object.entries(sizes).map(([name, size]) => field(`llama.${name}`, UINT32, u32(size))),
    field('llama.attention.head_count', UINT32, u32(1)),
    field('llama.attention.layer_norm_rms_epsilon', FLOAT32, f32([1e-5])),
    field('tokenizer.ggml.model', STRING, text('llama')),
    field('tokenizer.ggml.add_space_prefix', BOOLEAN, Buffer.of(0)),
    field('tokenizer.ggml.tokens', ARRAY, list(STRING, tokens.map(text))),
    field('tokenizer.ggml.token_type', ARRAY, list(INT32, kinds.map(u32))),
  ];
}

/** Each tensor as the value of each of its rows. The one layer is all zeros, so the prompt changes nothing. */
function tensors(): [string, number[]][] {
  const logits = [-20, -20, 4, ...BYTES.map(logit)];
  const matrices = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  return [
    ['token_embd', logits.map(() => 1)],
    ['output', logits.map((value) => value / WIDTH)],
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name): [string, number[]] => [name, [1]]),
    ...matrices.map((name): [string, number[]] => [`blk.0.${name}`, Array(WIDTH).fill(0)]),
  ];
}

/** A GGUF model that knows nothing and picks bytes by chance. */
function untrainedModel(): Buffer {
  const fields = metadata();
  const entries: Buffer[] = [];
  let weights = Buffer.alloc(0);
  for (const [name, rows] of tensors()) {
    const shape = [u32(2), u64(WIDTH), u64(rows.length)];
    entries.push(Buffer.concat([text(`${name}.weight`), ...shape, u32(0), u64(weights.length)]));
    weights = Buffer.concat([weights, f32(rows.flatMap((value) => Array(WIDTH).fill(value)))]);
  }
  const counts = [u64(entries.length), u64(fields.length)];
  const header = Buffer.concat([Buffer.from('GGUF'), u32(3), ...counts, ...fields, ...entries]);
  return Buffer.concat([header, Buffer.alloc((ALIGNMENT - (header.length % ALIGNMENT)) % ALIGNMENT), weights]);
}

export interface LlamaServer {
  /** The variables that name this server's model as the judge. */
  env: Record<string, string>;
  close(): Promise<void>;
}

/** The real llama-server on an untrained model: its answers mean nothing, but only the schema's grammar shapes them. */
export async function startLlamaServer(): Promise<LlamaServer> {
  const model = join(mkdtempSync(join(tmpdir(), 'llama-')), 'untrained.gguf');
  writeFileSync(model, untrainedModel());
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const place = ['--host', '127.0.0.1', '--port', `${port}`];
  const sizes = ['--ctx-size', `${CONTEXT}`, '--parallel', '1', '--threads', '1'];
  const args = ['--model', model, '--chat-template', 'chatml', '--seed', '1', ...place, ...sizes];
  const server = spawn('llama-server', args, { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  server.stderr.on('data', (piece) => {
    log += piece;
  });
  await once(server, 'spawn');
  const closed = once(server, 'close');
  while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null || server.signalCode) throw new Error(`llama-server did not start:\n${log}`);
    await sleep(50);
  }
  return {
    env: { LLMWIKI_MODEL: 'local:untrained', LLMWIKI_BASE_URL: `${origin}/v1` },
    async close() {
      server.kill('SIGKILL');
      await closed;
    },
  };
}

async function freePort(): Promise<number> {
  const placeholder = createServer().listen(0, '127.0.0.1');
  await once(placeholder, 'listening');
  const { port } = placeholder.address() as AddressInfo;
  await once(placeholder.close(), 'close');
  return port;
}
