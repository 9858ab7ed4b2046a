// A request to rotate, retry or cancel, from the moment its dialog opens. It is sent only on facts that the person has
// seen, and sending it again after a lost answer does nothing twice.

/** @import {Child} from './dom.js' */
/** @import {Attempt} from './session.js' */
import { CallError, errorMessage } from './api.js';
import { forgetAttempt, keepAttempt, unansweredAttempt } from './session.js';

/**
 * @typedef {object} Question
 * @property {string} id It is the same whenever the same request is asked for again.
 * @property {string} title
 * @property {boolean} [needsReason]
 * @property {(earlier: Attempt|undefined, signal?: AbortSignal) => Promise<Offer|Obstacle>} read Asks the server how things are now.
 */

/**
 * What the request would do now.
 * @typedef {object} Offer
 * @property {string[]} facts Sentences on what the decision rests on. The person is told when these change.
 * @property {Child} body
 * @property {Record<string, string|false>} [options] The label of each checkbox, by its name.
 * @property {string} verb
 * @property {string} mark What a later `read` needs in order to recognize this request.
 * @property {(answer: Answer) => Promise<Outcome>} send
 */

/**
 * Why the request cannot be sent now.
 * @typedef {object} Obstacle
 * @property {string} obstacle
 * @property {boolean} [done] What the earlier attempt asked for has happened.
 */

/** @typedef {{reason: string|undefined, checked: (name: string) => boolean}} Answer */
/** @typedef {{text: string, address?: string, important?: boolean}} Outcome */

export class ChangeRequest {
  /** @type {Offer|undefined} */
  offer;
  /** @type {Obstacle|undefined} */
  stop;
  /**
   * The facts as the dialog first showed them.
   * @type {string[]|undefined}
   */
  #firstFacts;

  /** @param {Question} question */
  constructor(question) {
    this.question = question;
    /** An attempt that got no answer, perhaps in an earlier dialog. */
    this.attempt = unansweredAttempt(question.id);
  }

  /** @param {AbortSignal} [signal] */
  async check(signal) {
    const now = await this.question.read(this.attempt, signal);
    signal?.throwIfAborted();
    [this.offer, this.stop] = 'obstacle' in now ? [undefined, now] : [now, undefined];
    this.#firstFacts ??= this.offer?.facts;
    if (this.stop?.done) forgetAttempt(this.question.id);
  }

  /** Lists how the facts differ from those that the dialog first showed. */
  changes() {
    if (!this.offer) return [];
    const [first, now] = [new Set(this.#firstFacts), new Set(this.offer.facts)];
    return [
      ...[...first].filter((fact) => !now.has(fact)).map((fact) => `No longer true: ${fact}`),
      ...[...now].filter((fact) => !first.has(fact)).map((fact) => `New: ${fact}`),
    ];
  }

  /**
   * Checks once more, and sends the request unless there is a change that the person has not read.
   * @param {Answer} answer
   * @param {string} changesRead The changes that the person has read, with a line for each.
   */
  async send(answer, changesRead) {
    await this.check().catch((error) => {
      throw new Error(`The request was not sent, because the page could not check first. ${errorMessage(error)}`);
    });
    const { offer, attempt: earlier, question: { id } } = this;
    if (!offer || this.changes().join('\n') !== changesRead) throw new Error('The request was not sent, because something has changed.');
    // The attempt is stored first, because the tab may be reloaded before the answer comes.
    this.attempt ??= { at: Date.now(), mark: offer.mark };
    keepAttempt(id, this.attempt);
    try {
      const outcome = await offer.send(answer);
      forgetAttempt(id);
      return outcome;
    } catch (error) {
      if (error instanceof CallError && error.isRefusal) await this.#refused(earlier);
      throw error;
    }
  }

  /**
   * A refusal may only mean that the request has arrived twice, because a browser or a proxy can repeat it.
   * @param {Attempt} [earlier] A refusal of this attempt says nothing about an earlier one.
   */
  async #refused(earlier) {
    // If the check fails, the refusal is still the error to show.
    await this.check().catch(() => {});
    if (earlier || this.stop?.done) return;
    this.attempt = undefined;
    forgetAttempt(this.question.id);
  }
}
