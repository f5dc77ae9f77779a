import { fail, type Check, type Subject } from '../../check.js';
import { isResponse, type Json } from '../../wire/wire.js';
import { plainRequest, provenMessage } from './requests.js';

const CANCELLED = 'notifications/cancelled';

/** The request that follows shows both that the server lives, and that it has read the notification. */
async function ignores(subject: Subject, what: string, paramsFor: (finished: unknown) => Json): Promise<void> {
  const { session } = subject;
  const params = paramsFor((await provenMessage(subject)).id);
  const from = session.wire.received.length;
  const sent = { ...(await session.notify(CANCELLED, params)), trouble: undefined };
  const next = await plainRequest(subject);
  if (!next.result) fail(`After ${what}, a valid request got no result.`, sent, next);
  const response = session.wire.received
    .slice(from)
    .find((message) => isResponse(message) && (message.id ?? params.requestId) === params.requestId);
  if (response) fail(`The server answered ${what}.`, { ...sent, response });
}

const CANCELLATION = {
  group: 'transport',
  transport: 'stdio',
  remedy: 'When a cancellation names no running request, do nothing and send nothing.',
} as const;

export const CANCELLATION_CHECKS: Check[] = [
  {
    ...CANCELLATION,
    name: 'cancel-race',
    title: 'A cancellation that crosses the response does no harm',
    async run(subject) {
      const session = await subject.fresh();
      await provenMessage(subject, session);
      // The cancelled request may be answered or not.
      const sent = await Promise.all([
        plainRequest(subject, { id: 1001, milliseconds: 0 }, session),
        session.notify(CANCELLED, { requestId: 1001 }),
      ]);
      const next = await plainRequest(subject, {}, session);
      if (!next.response)
        fail(
          'After a request was cancelled, the server stopped answering.',
          ...sent.map((reply) => ({ ...reply, trouble: undefined })),
          next,
        );
    },
  },
  {
    ...CANCELLATION,
    name: 'cancel-finished',
    title: 'Cancelling a finished request has no effect',
    run: (subject) => ignores(subject, 'the cancellation of a finished request', (requestId) => ({ requestId })),
  },
  {
    ...CANCELLATION,
    name: 'cancel-unknown',
    title: 'Cancelling an unknown request has no effect',
    run: (subject) =>
      ignores(subject, 'the cancellation of an unknown request', () => ({ requestId: 'probe-never-sent' })),
  },
  {
    ...CANCELLATION,
    name: 'cancel-malformed',
    title: 'A malformed cancellation has no effect',
    run: async (subject) =>
      ignores({ ...subject, session: await subject.fresh() }, 'a malformed cancellation', () => ({ requestId: [] })),
  },
];
