// Attributes, classes, styles, boxes and form values.

/** @param {string} text */
const words = (text) => String(text).split(/\s+/).filter(Boolean);

/**
 * `fontSize` becomes `font-size`.
 * @param {string} name
 */
const dashed = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

class ClassList {
    /** @param {Element} element */
    constructor(element) {
        this._element = element;
    }

    get length() { return [...this].length; }

    [Symbol.iterator]() {
        return new Set(words(this._element.className)).values();
    }

    /** @param {string} name */
    contains(name) {
        return [...this].includes(name);
    }

    /** @param {string[]} names */
    add(...names) {
        this._element.className = [...new Set([...this, ...names])].join(" ");
    }

    /** @param {string[]} names */
    remove(...names) {
        this._element.className = [...this].filter((it) => !names.includes(it)).join(" ");
    }

    /** @param {string} name @param {unknown} [force] */
    toggle(name, force) {
        const isWanted = force === undefined ? !this.contains(name) : Boolean(force);
        if (isWanted !== this.contains(name)) this[isWanted ? "add" : "remove"](name);
        return isWanted;
    }

    /** @param {string} old @param {string} name */
    replace(old, name) {
        const isThere = this.contains(old);
        if (isThere) this._element.className = [...this].map((it) => (it === old ? name : it)).join(" ");
        return isThere;
    }
}

/**
 * An object whose members are CSS properties.
 * @param {Element} element
 * @param {(node: Id, property: string) => string} read
 */
function styleOf(element, read) {
    /** @type {(name: string, value: unknown, priority?: string) => void} */
    const setProperty = (name, value, priority) =>
        host.setStyle(element._id, name, value === null ? "" : asText(value), priority === "important");
    /** @type {Fields} */
    const members = {
        setProperty,
        getPropertyValue: (/** @type {string} */ name) => read(element._id, name),
        removeProperty: (/** @type {string} */ name) => setProperty(name, ""),
        get cssText() { return element.getAttribute("style") || ""; },
    };
    return new Proxy(members, {
        get: (_, name) => (typeof name === "symbol" || name in members ? Reflect.get(members, name) : read(element._id, dashed(name))),
        set(_, name, value) {
            if (name === "cssText") element.setAttribute("style", value);
            else setProperty(dashed(String(name)), value);
            return true;
        },
    });
}

/** @param {Element} element */
function datasetOf(element) {
    const attribute = (/** @type {string | symbol} */ name) => `data-${dashed(String(name))}`;
    const read = (/** @type {string | symbol} */ name) =>
        element.hasAttribute(attribute(name)) ? element.getAttribute(attribute(name)) : undefined;
    return new Proxy({}, {
        get: (_, name) => read(name),
        has: (_, name) => read(name) !== undefined,
        set: (_, name, value) => (element.setAttribute(attribute(name), value), true),
        deleteProperty: (_, name) => (element.removeAttribute(attribute(name)), true),
        ownKeys: () => element.getAttributeNames().filter((it) => it.startsWith("data-"))
            .map((it) => it.slice(5).replace(/-([a-z])/g, (_, letter) => letter.toUpperCase())),
        getOwnPropertyDescriptor: (_, name) =>
            (read(name) === undefined ? undefined : { value: read(name), enumerable: true, configurable: true }),
    });
}

/**
 * By the code of attributes such as `onclick`.
 * @type {Map<string, unknown>}
 */
const compiled = new Map();

class Element extends Container {
    get tagName() { return this.nodeName; }
    get localName() { return this._name; }
    get className() { return this.getAttribute("class") || ""; }
    set className(names) { this.setAttribute("class", names); }
    get classList() { return new ClassList(this); }
    get dataset() { return datasetOf(this); }
    /** @returns {any} */
    get style() { return styleOf(this, host.style); }
    set style(text) { this.setAttribute("style", text); }
    /** @returns {string} */
    get innerText() { return this.textContent; }
    set innerText(text) { this.textContent = text; }
    get outerHTML() { return host.html(this._id); }
    get innerHTML() { return host.children(this._id).map((id) => host.html(id)).join(""); }
    set innerHTML(html) { this.replaceChildren(wrap(host.parse(this._name, asText(html)))); }
    get content() { return this._name === "template" ? wrap(host.content(this._id)) : undefined; }

    get type() { return (this.getAttribute("type") || (this._name === "button" ? "submit" : this._name === "input" ? "text" : "")).toLowerCase(); }
    set type(type) { this.setAttribute("type", type); }
    get value() { return host.value(this._id); }
    set value(value) { host.setValue(this._id, value === null ? "" : asText(value)); }
    get checked() { return this.hasAttribute("checked"); }
    set checked(isChecked) {
        const group = isChecked && this.type === "radio" ? this._radioGroup() : [];
        for (const other of group) host.setChecked(other._id, false);
        host.setChecked(this._id, Boolean(isChecked));
    }

    get scrollLeft() { return host.measure(this._id, "scroll")[0]; }
    set scrollLeft(x) { host.scroll(this._id, x, this.scrollTop); }
    get scrollTop() { return host.measure(this._id, "scroll")[1]; }
    set scrollTop(y) { host.scroll(this._id, this.scrollLeft, y); }

    _radioGroup() {
        const [name, form] = [this.getAttribute("name"), this.closest("form")];
        const radios = name ? document.querySelectorAll("input[type=radio]") : [];
        return radios.filter((it) => it !== this && it.getAttribute("name") === name && it.closest("form") === form);
    }

    /** @param {string} type @returns {unknown} */
    _handler(type) {
        const code = type in this._handlers ? null : host.attribute(this._id, `on${type}`);
        if (code === null) return this._handlers[type];
        if (!compiled.has(code)) compiled.set(code, host.handler(code));
        return compiled.get(code);
    }

    /** @param {string} type */
    _listensTo(type) {
        if (MOUSE_EVENTS.includes(type)) host.listens(this._id);
    }

    /** @param {string} name */
    getAttribute(name) {
        return host.attribute(this._id, asText(name));
    }

    getAttributeNames() {
        return host.attributeNames(this._id);
    }

    /** @param {string} name */
    hasAttribute(name) {
        return this.getAttribute(name) !== null;
    }

    /** @param {string} name @param {unknown} value */
    setAttribute(name, value) {
        host.setAttribute(this._id, asText(name), asText(value));
    }

    /** @param {string} name */
    removeAttribute(name) {
        host.setAttribute(this._id, asText(name), null);
    }

    /** @param {string} name @param {unknown} [force] */
    toggleAttribute(name, force) {
        const isWanted = force === undefined ? !this.hasAttribute(name) : Boolean(force);
        if (isWanted !== this.hasAttribute(name)) host.setAttribute(this._id, asText(name), isWanted ? "" : null);
        return isWanted;
    }

    /** @param {string} selector @returns {Element | null} */
    closest(selector) {
        return wrap(host.closest(this._id, asText(selector)));
    }

    /** @param {string} selector */
    matches(selector) {
        return this.closest(selector) === this;
    }

    /** @param {string} place @param {string} html */
    insertAdjacentHTML(place, html) {
        /** @type {Record<string, "before" | "prepend" | "append" | "after">} */
        const methods = { beforebegin: "before", afterbegin: "prepend", beforeend: "append", afterend: "after" };
        const method = methods[place.toLowerCase()];
        if (!method) throw new Error(`"${place}" is not one of ${Object.keys(methods).join(", ")}`);
        const context = (method === "before" || method === "after" ? this.parentElement : null) || this;
        this[method](wrap(host.parse(context._name, asText(html))));
    }

    getBoundingClientRect() {
        const [x, y, width, height] = host.measure(this._id, "rect");
        return { x, y, width, height, left: x, top: y, right: x + width, bottom: y + height };
    }

    focus() {
        if (this.matches(FOCUSABLE) && this.isConnected) moveFocus(this);
    }

    blur() {
        if (host.focused() === this._id) moveFocus(null);
    }

    select() {
        host.select(this._id);
    }

    click() {
        click(this, {});
    }
}

for (const name of ["id", "name", "src", "href", "alt", "title"]) {
    Object.defineProperty(Element.prototype, name, {
        get() { return this.getAttribute(name) || ""; },
        set(value) { this.setAttribute(name, value); },
    });
}
for (const name of ["hidden", "disabled", "readOnly", "open"]) {
    Object.defineProperty(Element.prototype, name, {
        get() { return this.hasAttribute(name); },
        set(value) { this.toggleAttribute(name, Boolean(value)); },
    });
}
for (const what of /** @type {const} */ (["offset", "client", "scroll"])) {
    ["Left", "Top", "Width", "Height"].forEach((side, index) => {
        if (what + side in Element.prototype) return;
        Object.defineProperty(Element.prototype, what + side, {
            get() { return Math.round(host.measure(this._id, what)[index]); },
        });
    });
}
