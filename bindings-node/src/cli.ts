#!/usr/bin/env node
/** The `bargein` command. */
import { native } from './native.js';

process.exitCode = native.runCommand(process.argv.slice(2));
