// Turns the mouse and keys into events, and does what a browser does when no listener prevents it.

const FOCUSABLE = ":is(button, input, textarea, summary, a[href], [tabindex]):not(:disabled)";
const DOUBLE_CLICK_MS = 400;

/**
 * From the element under the mouse outward.
 * @type {Element[]}
 */
let hovered = [];
/**
 * By button, the element that it went down on.
 * @type {(Element | null)[]}
 */
const pressed = [];
let lastPress = { time: -Infinity, x: 0, y: 0, count: 0 };
/** Whether the focused field has been typed in since its last `change`. */
let isEdited = false;

/**
 * Returns false if the default was prevented.
 * @param {EventTarget} target @param {string} type @param {Fields} [fields]
 */
function fire(target, type, fields) {
    const kind = MOUSE_EVENTS.includes(type) ? MouseEvent : type.startsWith("key") ? KeyboardEvent : Event;
    return target.dispatchEvent(new kind(type, { bubbles: true, cancelable: true, ...fields }));
}

/**
 * Both `pointer…` and `mouse…`.
 * @param {Element} target @param {string} what @param {Fields} mouse
 */
function fireMouse(target, what, mouse) {
    const [x, y] = host.measure(target._id, "rect");
    const fields = { offsetX: mouse.clientX - x, offsetY: mouse.clientY - y, ...mouse };
    return fire(target, `pointer${what}`, fields) && fire(target, `mouse${what}`, fields);
}

/** @param {Element} field */
function commit(field) {
    const wasEdited = isEdited;
    isEdited = false;
    if (wasEdited) fire(field, "change");
}

/** @param {Element | null} element */
function moveFocus(element) {
    const old = wrap(host.focused());
    if (old === element) return;
    host.focus(element && element._id);
    if (old) {
        commit(old);
        fire(old, "blur", { bubbles: false, relatedTarget: element });
        fire(old, "focusout", { relatedTarget: element });
    }
    isEdited = false;
    if (element && host.focused() === element._id) {
        fire(element, "focus", { bubbles: false, relatedTarget: old });
        fire(element, "focusin", { relatedTarget: old });
    }
}

/** @param {Element} target @param {Fields} mouse */
function click(target, mouse) {
    if (target.closest(":disabled")) return;
    const [wasChecked, isRadio] = [target.checked, target.matches("input[type=radio]")];
    const rival = isRadio ? target._radioGroup().find((it) => it.checked) : undefined;
    if (isRadio || target.matches("input[type=checkbox]")) target.checked = isRadio || !wasChecked;
    const hasChanged = target.checked !== wasChecked;
    if (!fire(target, "click", mouse)) {
        if (hasChanged) (rival || target).checked = Boolean(rival) || wasChecked;
        return;
    }
    if (hasChanged) {
        fire(target, "input");
        fire(target, "change");
    }
    const control = target.closest("button, input, textarea, label, summary");
    if (control) activate(control, mouse);
}

/** @param {Element} control @param {Fields} mouse */
function activate(control, mouse) {
    const [form, named] = [control.closest("form"), control.getAttribute("for")];
    if (control._name === "label") {
        const field = named === null ? control.querySelector("input, textarea") : document.getElementById(named);
        if (!field || !field.matches("input, textarea, button")) return;
        field.focus();
        click(field, mouse);
    } else if (control.matches("details > summary") && control.parentElement) {
        control.parentElement.toggleAttribute("open");
    } else if (form && control.type === "submit") {
        fire(form, "submit", { submitter: control });
    }
}

/** @param {Id | null} id @param {Fields} mouse */
function point(id, mouse) {
    const old = hovered;
    hovered = [];
    for (let element = wrap(id); element; element = element.parentElement) hovered.push(element);
    const [from, to, now] = [old[0] || null, hovered[0] || null, hovered];
    if (from !== to) {
        if (from) fireMouse(from, "out", { ...mouse, relatedTarget: to });
        for (const left of old.filter((it) => !now.includes(it))) fireMouse(left, "leave", { ...mouse, bubbles: false });
        if (to) fireMouse(to, "over", { ...mouse, relatedTarget: from });
        for (const met of now.filter((it) => !old.includes(it)).reverse()) fireMouse(met, "enter", { ...mouse, bubbles: false });
    }
    if (to) fireMouse(to, "move", mouse);
}

/**
 * Returns how many clicks in a row this starts, or 0 if it was prevented.
 * @param {Id} id @param {Fields} mouse
 */
function press(id, mouse) {
    const [target, time, x, y] = [wrap(id), host.now(), mouse.clientX, mouse.clientY];
    const isRepeat = time - lastPress.time < DOUBLE_CLICK_MS && Math.hypot(x - lastPress.x, y - lastPress.y) < 4;
    lastPress = { time, x, y, count: isRepeat ? lastPress.count + 1 : 1 };
    pressed[mouse.button] = target;
    if (!fireMouse(target, "down", { ...mouse, detail: lastPress.count })) return 0;
    // A button that kept the focus would take the game's Space and Enter.
    moveFocus(target.closest("input:not([type=checkbox], [type=radio], [type=button], [type=submit], :disabled), textarea:enabled, [tabindex]"));
    return lastPress.count;
}

/** @param {Id} id @param {Fields} mouse */
function lift(id, mouse) {
    const [target, fields] = [wrap(id), { ...mouse, detail: lastPress.count }];
    let shared = pressed[mouse.button];
    pressed[mouse.button] = null;
    fireMouse(target, "up", fields);
    while (shared && !shared.contains(target)) shared = shared.parentElement;
    if (shared && mouse.button === 2) fire(shared, "contextmenu", fields);
    if (shared && mouse.button === 0) click(shared, fields);
    if (shared && mouse.button === 0 && lastPress.count === 2) fire(shared, "dblclick", fields);
}

/**
 * Returns whether the key is used up.
 * @param {string} type @param {Fields} fields
 */
function key(type, fields) {
    /** @type {Element | null} */
    const focused = wrap(host.focused());
    if (!fire(focused || document.body || document, type, fields)) return true;
    if (type !== "keydown" || !focused) return false;
    const isButton = focused.matches("button, summary, a, [type=button], [type=submit], [type=checkbox], [type=radio]");
    if (fields.key === "Tab") {
        const stops = document.querySelectorAll(`${FOCUSABLE}:not([tabindex^="-"])`).filter((it) => host.isRendered(it._id));
        moveFocus(stops[(stops.indexOf(focused) + stops.length + (fields.shiftKey ? -1 : 1)) % stops.length] || null);
    } else if (fields.key === "Escape") {
        moveFocus(null);
    } else if (isButton && (fields.key === "Enter" || fields.key === " ")) {
        click(focused, {});
    } else if (fields.key === "Enter" && focused._name === "input") {
        const form = focused.closest("form");
        commit(focused);
        if (form) fire(form, "submit");
    } else {
        return false;
    }
    return true;
}

/** @param {Id} id */
function edited(id) {
    isEdited = true;
    fire(wrap(id), "input");
}
