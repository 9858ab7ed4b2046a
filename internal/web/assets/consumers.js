// The consumers of a renewal. The new value is in use everywhere only once each of them has landed too.

/** @import {Binding, Rotation} from './types.js' */
import { allBindings, allRotations } from './api.js';
import { h } from './dom.js';
import { count, hour, number } from './format.js';
import { badge, counter, message, reasonCode, section, table, workspaceLink, workspaceName } from './parts.js';
import { address } from './route.js';

/** @typedef {{id: string, binding: Binding, rotation?: Rotation, landed: boolean}} Consumer */

/** The most consumers that the table shows. */
const maxRows = 50;

/**
 * For each producer's id, those of its consumers that are behind. The lists show no producer as good while it has any.
 * @typedef {Map<string, Binding[]>} Behind
 */

/**
 * @param {Binding[]} bindings All bindings of some secrets.
 * @returns {Behind}
 */
export const consumersBehind = (bindings) =>
  new Map(bindings.filter((b) => b.producer).map(({ id, secret }) => [id, bindings.filter((b) => b.secret === secret && !b.producer && b.status === 'behind')]));

/**
 * A list's filter or page may leave out the consumers, so they are read anew.
 * @param {{secret: string}[]} rows
 * @param {AbortSignal} signal
 */
export async function loadConsumersBehind(rows, signal) {
  const behind = rows.length > 0 ? await allBindings({ produced: 'true', status: 'behind' }, signal) : [];
  const secrets = new Set(rows.map((row) => row.secret).filter((secret) => behind.some((b) => b.secret === secret && !b.producer)));
  return consumersBehind((await Promise.all([...secrets].map((secret) => allBindings({ secret }, signal)))).flat());
}

/**
 * Counts the consumers that lack a renewal's value. A consumer that lacks only a later value does not count.
 * @param {Rotation} r
 * @param {Behind} behind
 */
export const awaitedBy = (r, behind) =>
  (r.state === 'applied' ? behind.get(r.binding_id) ?? [] : [])
    .filter((b) => b.secret_version === r.secret_version || Date.parse(b.since ?? '') <= Date.parse(r.finished_at ?? '')).length;

/**
 * Returns no consumers unless the rotation is a renewal that has landed or may still land.
 * @param {Rotation} renewal
 * @param {Binding[]} bindings All bindings of its secret.
 * @param {AbortSignal} signal
 * @returns {Promise<Consumer[]>}
 */
export async function consumersOf(renewal, bindings, signal) {
  const isRenewal = bindings.some((b) => b.producer && b.id === renewal.binding_id);
  if (!isRenewal || ['canceled', 'superseded'].includes(renewal.state)) return [];
  const consumers = bindings.filter((b) => !b.producer);
  if (renewal.state !== 'applied') return consumers.map((binding) => ({ id: binding.id, binding, landed: false }));
  const followers = Map.groupBy(await rotationsAfter(renewal, signal), (r) => r.binding_id);
  return consumers.map((binding) => {
    const own = followers.get(binding.id) ?? [];
    const applied = own.findLast((r) => r.state === 'applied');
    // A binding that is up to date has landed in a later rotation, or was added after the renewal.
    const isUpToDate = ['current', 'adopted'].includes(binding.status);
    return { id: binding.id, binding, rotation: applied ?? (isUpToDate ? undefined : own[0]), landed: !!applied || isUpToDate };
  });
}

/**
 * Returns the rotations that followed a renewal, newest first. Those from before it sent the old value.
 * @param {Rotation} renewal
 * @param {AbortSignal} signal
 */
async function rotationsAfter({ secret, secret_version: version, finished_at: finished }, signal) {
  const landed = Date.parse(finished ?? '');
  // They open when the renewal lands. The hour allows for clocks that differ, and spares an old renewal the years since.
  const [since, until] = [landed - hour, landed + hour].map((time) => new Date(time).toISOString());
  const rotations = await allRotations({ secret, since, until }, signal);
  return rotations.filter((r) => r.secret_version === version || Date.parse(r.created_at) > landed);
}

/**
 * @param {Rotation} renewal
 * @param {Consumer[]} consumers
 */
export function consumerSummary(renewal, consumers) {
  if (consumers.length === 0) return null;
  if (renewal.state !== 'applied') return message(`After this renewal has landed, wobump rotates its ${count(consumers.length, 'consumer')}.`);
  const landed = consumers.filter((c) => c.landed).length;
  return message([
    h('strong', {}, `The new value has reached ${number(landed)} of ${count(consumers.length, 'consumer')}.`),
    landed < consumers.length && ' The renewal is not complete until it has reached them all.',
  ]);
}

/**
 * Lists first those that have not landed.
 * @param {Rotation} renewal
 * @param {Consumer[]} consumers
 */
export function consumerSection(renewal, consumers) {
  const sorted = consumers.toSorted((a, b) => Number(a.landed) - Number(b.landed) || workspaceName(a.binding).localeCompare(workspaceName(b.binding)));
  return consumers.length > 0 && section('Consumers',
    table('Consumers of the renewal', sorted.slice(0, maxRows), {
      Workspace: (c) => workspaceLink(workspaceName(c.binding)),
      Counter: (c) => counter(c.binding),
      State: (c) => (renewal.state === 'applied' ? progress(c) : h('span', { class: 'aside' }, 'Waits for the producer')),
      Rotation: (c) => c.rotation && h('a', { href: address.rotation(c.rotation.id) }, 'Timeline'),
    }, (c) => renewal.state === 'applied' && !c.landed && message((c.rotation ?? c.binding).message, c.rotation)),
    consumers.length > maxRows && h('p', { class: 'more' }, h('a', { href: address.secret(renewal.secret) }, `See all ${number(consumers.length)} consumers`)));
}

/** @param {Consumer} consumer */
const progress = ({ binding, rotation, landed }) => [badge(rotation?.state ?? binding.status), ' ', !landed && reasonCode((rotation ?? binding).reason)];
