// Events, and the way that they travel through the tree.

/**
 * Text that Rust can hold: half a surrogate pair becomes U+FFFD.
 * @param {unknown} value
 */
const asText = (value) => String(value).toWellFormed();

/** @param {any} error */
const report = (error) => host.report(asText(error), error instanceof Error ? asText(error.stack) : "");

/**
 * Runs the page's code. Its error is logged, and the caller goes on.
 * @param {() => unknown} run
 */
function guarded(run) {
    try {
        return run();
    } catch (error) {
        return report(error);
    }
}

class Event {
    /** @param {string} type @param {Fields} [fields] */
    constructor(type, fields) {
        this.bubbles = false;
        this.cancelable = false;
        Object.assign(this, fields);
        this.type = type;
        this.timeStamp = host.now();
        /** @type {EventTarget | null} */
        this.target = null;
        /** @type {EventTarget | null} */
        this.currentTarget = null;
        this.defaultPrevented = false;
        this._isStopped = false;
        this._isStoppedAtOnce = false;
    }

    preventDefault() {
        if (this.cancelable) this.defaultPrevented = true;
    }

    stopPropagation() {
        this._isStopped = true;
    }

    stopImmediatePropagation() {
        this._isStopped = this._isStoppedAtOnce = true;
    }
}

class CustomEvent extends Event {}
class MouseEvent extends Event {}
class KeyboardEvent extends Event {}

/** @param {ListenerOptions} [options] */
const captures = (options) => Boolean(typeof options === "object" ? options.capture : options);

class EventTarget {
    constructor() {
        /** @type {{ type: string, listener: Listener, capture: boolean, once: boolean }[]} */
        this._listeners = [];
        /**
         * Those set as `onclick` and the like.
         * @type {Fields}
         */
        this._handlers = {};
    }

    /** @param {string} type @param {Listener} listener @param {ListenerOptions} [options] */
    addEventListener(type, listener, options) {
        const capture = captures(options);
        const isKnown = this._listeners.some((it) => it.type === type && it.listener === listener && it.capture === capture);
        if (isKnown || !listener) return;
        const once = typeof options === "object" && Boolean(options.once);
        this._listeners = [...this._listeners, { type, listener, capture, once }];
        this._listensTo(type);
    }

    /** @param {string} type @param {Listener} listener @param {ListenerOptions} [options] */
    removeEventListener(type, listener, options) {
        const capture = captures(options);
        this._listeners = this._listeners.filter((it) => it.type !== type || it.listener !== listener || it.capture !== capture);
    }

    /**
     * Returns false if a listener prevented the default.
     * @param {Event} event
     */
    dispatchEvent(event) {
        /** @type {EventTarget[]} */
        const path = [];
        for (let next = /** @type {EventTarget | null} */ (this); next; next = next._above()) path.push(next);
        event.target = this;
        for (const target of [...path].reverse()) target._hear(event, true);
        for (const target of event.bubbles ? path : [this]) target._hear(event, false);
        event.currentTarget = null;
        event._isStopped = event._isStoppedAtOnce = false;
        return !event.defaultPrevented;
    }

    /** @param {Event} event @param {boolean} capture */
    _hear(event, capture) {
        if (event._isStopped) return;
        const self = (event.currentTarget = this === windowTarget ? /** @type {any} */ (globalThis) : this);
        const handler = capture ? null : guarded(() => this._handler(event.type));
        if (typeof handler === "function" && guarded(() => handler.call(self, event)) === false) event.preventDefault();
        for (const entry of this._listeners) {
            const { type, listener, once } = entry;
            if (type !== event.type || entry.capture !== capture) continue;
            if (event._isStoppedAtOnce || !this._listeners.includes(entry)) continue;
            if (once) this.removeEventListener(type, listener, capture);
            guarded(() => (typeof listener === "function" ? listener.call(self, event) : listener.handleEvent(event)));
        }
    }

    /** @returns {EventTarget | null} */
    _above() {
        return null;
    }

    /** @param {string} type @returns {unknown} */
    _handler(type) {
        return this._handlers[type];
    }

    /** @param {string} _type */
    _listensTo(_type) {}
}

const windowTarget = new EventTarget();

const MOUSE_EVENTS = ["click", "dblclick", "contextmenu", "wheel"].concat(
    ["down", "up", "move", "over", "out", "enter", "leave"].flatMap((it) => [`mouse${it}`, `pointer${it}`]),
);
const OTHER_EVENTS = ["keydown", "keyup", "input", "change", "submit", "focus", "blur", "scroll", "load", "resize"];

for (const type of [...MOUSE_EVENTS, ...OTHER_EVENTS]) {
    Object.defineProperty(EventTarget.prototype, `on${type}`, {
        get() {
            return this._handlers[type] || null;
        },
        set(handler) {
            this._handlers[type] = handler;
            this._listensTo(type);
        },
    });
    Object.defineProperty(globalThis, `on${type}`, {
        get: () => windowTarget._handlers[type] || null,
        set: (handler) => (windowTarget._handlers[type] = handler),
    });
}
