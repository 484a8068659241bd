// The globals: time, the console, and the two trees shared with the game.

/** @type {Document} */
const document = wrap(host.root());

/**
 * By the number that clears them.
 * @type {Map<number, { due: number, period: number | null, run: () => void }>}
 */
const timers = new Map();
let lastTimer = 0;

/** @param {boolean} repeats @returns {(callback: Function, delay?: number, ...rest: unknown[]) => number} */
const timerSetter = (repeats) => (callback, delay, ...rest) => {
    if (typeof callback !== "function") throw new TypeError("a timer takes a function");
    const wait = Math.max(Number(delay) || 0, 0);
    timers.set(++lastTimer, { due: host.now() + wait, period: repeats ? wait : null, run: () => callback(...rest) });
    host.wake(host.now() + wait);
    return lastTimer;
};

/** @param {number} timer */
const clearTimer = (timer) => void timers.delete(timer);

/**
 * Rings each timer that is due, once. Those set meanwhile wait for the next step.
 * @param {number} horizon
 */
function tick(horizon) {
    const due = [...timers].filter(([, it]) => it.due <= horizon).sort(([, a], [, b]) => a.due - b.due);
    for (const [id, timer] of due) {
        if (!timers.has(id)) continue;
        if (timer.period === null) timers.delete(id);
        else timer.due = Math.max(timer.due + timer.period, host.now());
        guarded(timer.run);
    }
    if (timers.size > 0) host.wake([...timers.values()].reduce((first, it) => Math.min(first, it.due), Infinity));
}

/** @param {unknown} value */
function describe(value) {
    if (value instanceof Node) return `<${value._name}>`;
    if (typeof value !== "object" || value instanceof Error) return asText(value);
    try {
        return JSON.stringify(value);
    } catch (_) {
        return asText(value);
    }
}

/** @param {string} level */
const logger = (level) => (/** @type {unknown[]} */ ...values) => host.log(level, values.map(describe).join(" "));

/**
 * Whether a change at one of the pointers is a change at `pointer`.
 * @param {string[]} pointers @param {string} pointer
 */
function touches(pointers, pointer) {
    // A change to one item of an array can shift the others.
    const roots = pointers.map((it) => it.replace(/\/(-|\d+)(\/.*)?$/, ""));
    return roots.some((it) => `${it}/`.startsWith(`${pointer}/`) || pointer.startsWith(`${it}/`));
}

class Game extends EventTarget {
    get state() { return host.state(""); }

    /** @param {string} pointer @param {unknown} [fallback] */
    get(pointer, fallback) {
        const value = host.state(asText(pointer));
        return value === null ? fallback : value;
    }

    /** @param {string} pointer @param {unknown} value */
    output(pointer, value) {
        host.output(asText(pointer), JSON.stringify(value) || "null");
    }

    /**
     * Calls back now, and whenever the value is another. Returns a function that ends that.
     * @param {string} pointer @param {(value: any) => void} callback
     */
    watch(pointer, callback) {
        /** @type {string | null} */
        let known = null;
        const look = () => {
            const value = this.get(pointer);
            const [old, text] = [known, JSON.stringify([value])];
            known = text;
            if (text !== old) callback(value);
        };
        /** @param {{ pointers: string[] }} event */
        const listener = (event) => touches(event.pointers, pointer) && look();
        this.addEventListener("change", listener);
        guarded(look);
        return () => this.removeEventListener("change", listener);
    }
}

const game = new Game();

/**
 * Fills the elements that have `data-state`.
 * @param {string[]} pointers
 */
function showState(pointers) {
    for (const id of host.query(document._id, "[data-state]", true)) {
        const pointer = host.attribute(id, "data-state") || "";
        if (touches(pointers, pointer)) guarded(() => host.setText(id, describe(game.get(pointer, ""))));
    }
}

/** @param {string[]} pointers */
function changed(pointers) {
    showState(pointers);
    game.dispatchEvent(new Event("change", { pointers }));
}

function loaded() {
    showState([""]);
    const first = document.querySelector("[autofocus]");
    if (first) first.focus();
    fire(document, "DOMContentLoaded");
    const onload = document.body && guarded(() => document.body && document.body._handler("load"));
    windowTarget._handlers.load = windowTarget._handlers.load || onload;
    fire(windowTarget, "load");
}

// The clock is the game's, so that a recording plays the same again.
const GameDate = new Proxy(Date, {
    construct: (target, values, kind) => Reflect.construct(target, values.length > 0 ? values : [host.now()], kind),
    apply: (target) => new target(host.now()).toString(),
});
Date.now = () => Math.floor(host.now());
Math.random = () => host.random();

Object.assign(globalThis, {
    Event, CustomEvent, MouseEvent, KeyboardEvent, EventTarget, Node, Element, document, game,
    HTMLElement: Element,
    Date: GameDate,
    window: globalThis,
    self: globalThis,
    console: { log: logger("info"), info: logger("info"), debug: logger("info"), warn: logger("warning"), error: logger("error") },
    setTimeout: timerSetter(false),
    setInterval: timerSetter(true),
    clearTimeout: clearTimer,
    clearInterval: clearTimer,
    requestAnimationFrame: (/** @type {(time: number) => void} */ callback) => timerSetter(false)(() => callback(host.now())),
    cancelAnimationFrame: clearTimer,
    getComputedStyle: (/** @type {Element} */ element) => styleOf(element, host.computedStyle),
    addEventListener: windowTarget.addEventListener.bind(windowTarget),
    removeEventListener: windowTarget.removeEventListener.bind(windowTarget),
    dispatchEvent: windowTarget.dispatchEvent.bind(windowTarget),
});
Object.defineProperty(globalThis, "performance", { value: { now: () => host.now() } });
["innerWidth", "innerHeight", "devicePixelRatio"].forEach((name, index) =>
    Object.defineProperty(globalThis, name, { get: () => host.view()[index], configurable: true }));

/** What Rust calls. */
const entries = {
    point, press, lift, key, edited, tick, changed, loaded, release, reclaim,
    blur: () => moveFocus(null),
    fire: (/** @type {Id | null} */ id, /** @type {string} */ type, /** @type {Fields} */ fields) => fire(wrap(id) || windowTarget, type, fields),
};
