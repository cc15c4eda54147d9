#!/usr/bin/env node
import { splitCommand } from './arguments.js';
import { runCli } from './run.js';

const words = process.argv.slice(2);
process.exitCode = await runCli(splitCommand(words).name === 'print-config' ? words : ['mcp', ...words]);
