// The parts of api/openapi.yaml that the page reads. Only editors and type checkers load this file.

/** @typedef {'pending'|'blocked'|'running'|'held'|'applied'|'failed'|'superseded'|'canceled'} State */
/** @typedef {'behind'|'broken'|'unknown'|'current'|'adopted'} Status */
/** @typedef {'matches'|'differs'|'unread'} Code */
/** @typedef {'bound'|'unbound'|'no_counter'|'in_state'|'ignored'|'unread'} UseStatus */
/** @typedef {{secret: string, workspace: string, variable: string, key?: string[]}} BindingSettings */
/** @typedef {{previous_cursor?: string, next_cursor: string|null, count: {matches: number, capped: boolean}}} Page */
/** @typedef {{name: string, role: 'viewer'|'operator'|'admin', workspaces?: string[]}} Caller */

/**
 * @typedef {object} Binding
 * @property {string} id
 * @property {string} secret
 * @property {string} workspace
 * @property {string} [workspace_name]
 * @property {string} variable
 * @property {string[]} key
 * @property {boolean} producer
 * @property {boolean} [follows_producer]
 * @property {Status} status
 * @property {boolean} [needs_person]
 * @property {string[]} [freeze_ids]
 * @property {string} [renewal_due_at]
 * @property {string} [since]
 * @property {string} reason
 * @property {string} message
 * @property {string} [rotation_id]
 * @property {State} [rotation_state]
 * @property {string} secret_version
 * @property {string} [secret_version_created_at]
 * @property {string} [listed_at]
 * @property {Code} code
 * @property {string} code_message
 * @property {string} [delivered_at]
 * @property {Use[]} missed
 * @property {number} missed_count
 * @property {number} [out_of_scope]
 * @property {boolean} [view_only] It only decides which buttons are shown. The server enforces the role.
 */

/**
 * @typedef {object} Use
 * @property {string} id
 * @property {string} secret
 * @property {string} workspace
 * @property {string} address
 * @property {string} file
 * @property {number} line
 * @property {UseStatus} status
 * @property {string} variable
 * @property {string[]} key
 * @property {string} message
 * @property {BindingSettings} [suggested_binding]
 */

/**
 * @typedef {object} Rotation
 * @property {string} id
 * @property {string} binding_id
 * @property {State} state
 * @property {string} reason
 * @property {string} message
 * @property {string} trigger
 * @property {string} actor
 * @property {string} secret
 * @property {string} secret_version
 * @property {string} workspace
 * @property {string} [workspace_name]
 * @property {string} variable
 * @property {string[]} key
 * @property {number|null} from
 * @property {number|null} to
 * @property {string} run_id
 * @property {string} run_url
 * @property {string[]} resources
 * @property {Use[]} missed
 * @property {number} missed_count
 * @property {number} [out_of_scope]
 * @property {boolean} [view_only] It only decides which buttons are shown. The server enforces the role.
 * @property {string} changed_at
 * @property {string} [behind_since]
 * @property {string} created_at
 * @property {string|null} finished_at
 * @property {string} [confirmed_by]
 * @property {Entry[]} [history]
 */

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} at
 * @property {string} actor
 * @property {string} action
 * @property {State} [state]
 * @property {string} [reason]
 * @property {string} [message]
 * @property {string} [manual_reason]
 */

/**
 * @typedef {object} Freeze
 * @property {string} id
 * @property {string} workspace
 * @property {string|null} until
 * @property {string} reason
 * @property {string} actor
 * @property {number} workspace_count
 * @property {boolean} by_admin
 */

/** @typedef {{secret?: string, workspace?: string}} Selector */
/** @typedef {Record<string, string|number|undefined>} Query */

/**
 * What a view is given at each update.
 * @typedef {object} ViewContext
 * @property {string} id The secret or the rotation that the address names, if any.
 * @property {Record<string, string|undefined>} query
 * @property {Caller} caller
 * @property {AbortSignal} signal
 */

/** @typedef {{title: string, content: Element}} RenderedView */
/** @typedef {(visit: ViewContext) => Promise<RenderedView>} View */

export {};
