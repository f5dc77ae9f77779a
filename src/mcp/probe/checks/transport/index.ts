import type { Check } from '../../check.js';

export const TRANSPORT_CHECKS: Check[] = [];
