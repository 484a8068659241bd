// The tree. Rust holds it, and each node that a script has seen has one object here.

/** @type {Map<Id, Node>} */
const wrappers = new Map();

/** @param {Id | null} id @returns {any} */
function wrap(id) {
    if (id === null) return null;
    if (!wrappers.has(id)) {
        const name = host.name(id);
        const kind = name === "#document" ? Document : name === "#document-fragment" ? Container : name[0] === "#" ? Node : Element;
        wrappers.set(id, new kind(id, name));
    }
    return wrappers.get(id);
}

/**
 * Puts several nodes and texts into one.
 * @param {unknown[]} parts @returns {Node}
 */
function gather(parts) {
    if (parts.length === 1 && parts[0] instanceof Node) return parts[0];
    const fragment = document.createDocumentFragment();
    for (const part of parts) fragment.appendChild(part instanceof Node ? part : document.createTextNode(part));
    return fragment;
}

/** @type {Record<string, number>} */
const NODE_TYPES = { "#text": 3, "#comment": 8, "#document": 9, "#document-fragment": 11 };

class Node extends EventTarget {
    /** @param {Id} id @param {string} name */
    constructor(id, name) {
        super();
        this._id = id;
        this._name = name;
        /**
         * While it is swept, the nodes that live as long as it does.
         * @type {Node[] | null}
         */
        this._kin = null;
    }

    get nodeType() { return NODE_TYPES[this._name] || 1; }
    get nodeName() { return this.nodeType === 1 ? this._name.toUpperCase() : this._name; }
    get ownerDocument() { return document; }
    get isConnected() { return document.contains(this); }
    /** @returns {Node | null} */
    get parentNode() { return wrap(host.parent(this._id)); }
    /** @returns {Element | null} */
    get parentElement() { return this.parentNode instanceof Element ? this.parentNode : null; }
    /** @returns {Node[]} */
    get childNodes() { return host.children(this._id).map(wrap); }
    get firstChild() { return wrap(host.children(this._id).shift() || null); }
    get lastChild() { return wrap(host.children(this._id).pop() || null); }
    /** @returns {Node | null} */
    get nextSibling() { return wrap(host.sibling(this._id, 1)); }
    get previousSibling() { return wrap(host.sibling(this._id, -1)); }
    get nextElementSibling() { return this._elementBeside(1); }
    get previousElementSibling() { return this._elementBeside(-1); }
    get nodeValue() { return this.nodeType === 3 ? this.textContent : null; }
    set nodeValue(text) { if (this.nodeType === 3) this.textContent = text || ""; }
    /** @returns {string} */
    get textContent() { return host.text(this._id); }
    set textContent(text) { host.setText(this._id, text === null || text === undefined ? "" : asText(text)); }

    /** @param {number} direction */
    _elementBeside(direction) {
        let node = wrap(host.sibling(this._id, direction));
        while (node && node.nodeType !== 1) node = wrap(host.sibling(node._id, direction));
        return node;
    }

    /** @returns {EventTarget | null} */
    _above() {
        return this.nodeType === 9 ? windowTarget : this.parentNode;
    }

    /** @param {Node | null} other */
    contains(other) {
        while (other && other !== this) other = other.parentNode;
        return other === this;
    }

    hasChildNodes() {
        return host.children(this._id).length > 0;
    }

    /** @param {Node} node @param {Node | null} [before] */
    insertBefore(node, before) {
        if (!(node instanceof Node)) throw new TypeError("only a node can be inserted: use append for text");
        const anchor = before === node ? node.nextSibling : before;
        for (const id of node.nodeType === 11 ? host.children(node._id) : [node._id]) {
            host.insert(this._id, id, anchor ? anchor._id : null);
        }
        return node;
    }

    /** @param {Node} node */
    appendChild(node) {
        return this.insertBefore(node, null);
    }

    /** @param {Node} node */
    removeChild(node) {
        if (node.parentNode !== this) throw new Error("the node is not a child of this one");
        node.remove();
        return node;
    }

    /** @param {Node} node @param {Node} old */
    replaceChild(node, old) {
        this.insertBefore(node, old);
        return node === old ? old : this.removeChild(old);
    }

    remove() {
        host.remove(this._id);
    }

    /** @param {unknown[]} parts */
    before(...parts) {
        if (this.parentNode) this.parentNode.insertBefore(gather(parts), this);
    }

    /** @param {unknown[]} parts */
    after(...parts) {
        if (this.parentNode) this.parentNode.insertBefore(gather(parts), this.nextSibling);
    }

    /** @param {unknown[]} parts */
    replaceWith(...parts) {
        if (this.parentNode) this.parentNode.replaceChild(gather(parts), this);
    }

    /** @param {boolean} [isDeep] */
    cloneNode(isDeep) {
        return wrap(host.clone(this._id, Boolean(isDeep)));
    }
}

/** A node that can have children. */
class Container extends Node {
    /** @returns {Element[]} */
    get children() { return /** @type {Element[]} */ (this.childNodes.filter((it) => it.nodeType === 1)); }
    get childElementCount() { return this.children.length; }
    /** @returns {Element | null} */
    get firstElementChild() { return this.children.shift() || null; }
    /** @returns {Element | null} */
    get lastElementChild() { return this.children.pop() || null; }

    /** @param {unknown[]} parts */
    append(...parts) {
        this.appendChild(gather(parts));
    }

    /** @param {unknown[]} parts */
    prepend(...parts) {
        this.insertBefore(gather(parts), this.firstChild);
    }

    /** @param {unknown[]} parts */
    replaceChildren(...parts) {
        const node = gather(parts);
        host.children(this._id).forEach((id) => host.remove(id));
        this.appendChild(node);
    }

    /** @param {string} selector @returns {Element | null} */
    querySelector(selector) {
        return wrap(host.query(this._id, asText(selector), false)[0] || null);
    }

    /** @param {string} selector @returns {Element[]} */
    querySelectorAll(selector) {
        return host.query(this._id, asText(selector), true).map(wrap);
    }

    /** @param {string} tag */
    getElementsByTagName(tag) {
        return this.querySelectorAll(tag);
    }

    /** @param {string} names */
    getElementsByClassName(names) {
        return this.querySelectorAll(words(names).map((it) => `[class~=${JSON.stringify(it)}]`).join(""));
    }
}

class Document extends Container {
    get documentElement() { return this.firstElementChild; }
    get head() { return this.querySelector("head"); }
    get body() { return this.querySelector("body"); }
    /** @returns {Element | null} */
    get activeElement() { return wrap(host.focused()) || this.body; }

    /** @param {string} id @returns {Element | null} */
    getElementById(id) {
        return wrap(host.byId(asText(id)));
    }

    /** @param {string} tag @returns {Element} */
    createElement(tag) {
        if (!/^[a-z][\w-]*$/i.test(tag)) throw new Error(`"${tag}" is not the name of a tag`);
        return wrap(host.create(tag.toLowerCase()));
    }

    /** @param {unknown} text @returns {Node} */
    createTextNode(text) {
        return Object.assign(wrap(host.create("#text")), { textContent: String(text) });
    }

    /** @returns {Container} */
    createDocumentFragment() {
        return wrap(host.create("#document-fragment"));
    }

    /** @param {Node} node @param {boolean} [isDeep] */
    importNode(node, isDeep) {
        return node.cloneNode(isDeep);
    }

    /** @param {number} x @param {number} y @returns {Element | null} */
    elementFromPoint(x, y) {
        return wrap(host.at(x, y));
    }
}

/** @type {WeakRef<Node[]>[]} */
let released = [];

/**
 * Lets go of trees that are outside the document, so that only the page's own code holds them.
 * @param {Id[][]} trees
 */
function release(trees) {
    released = trees.map((ids) => {
        const kin = ids.filter((id) => wrappers.has(id)).map(wrap);
        for (const node of kin) {
            node._kin = kin;
            wrappers.delete(node._id);
        }
        return new WeakRef(kin);
    });
}

/** After a collection, takes those back that are still in use, and says which they are. */
function reclaim() {
    return released.splice(0).map((tree) => {
        const kin = tree.deref() || [];
        for (const node of kin) {
            node._kin = null;
            wrappers.set(node._id, node);
        }
        return kin.length > 0;
    });
}
