import type { Check } from '../../check.js';

export const PROTOCOL_CHECKS: Check[] = [];
