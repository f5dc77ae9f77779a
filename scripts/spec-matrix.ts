#!/usr/bin/env node
import { main } from '../src/cli/main.js';

main('spec-matrix');
