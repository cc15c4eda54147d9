// Runs a client inside a network namespace, where this relay is the only thing that answers.
// Usage: node relay.js PORT SOCKET PROGRAM [ARGUMENT…]
import { spawn } from 'node:child_process';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [port, socket, program, ...args] = process.argv.slice(2);

createServer((client) => pipeline(client, connect(socket), client, () => {})).listen(Number(port), '127.0.0.1', () => {
  const child = spawn(program, args, { stdio: 'inherit' });
  child.on('exit', (code) => process.exit(code ?? 1));
  process.on('SIGTERM', () => child.kill('SIGKILL'));
});
