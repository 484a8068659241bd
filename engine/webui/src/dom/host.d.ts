// What host.rs gives the scripts of this folder. A node is named by its id.

type Id = string;
type Listener = ((event: any) => unknown) | { handleEvent(event: any): unknown };
type ListenerOptions = boolean | { capture?: boolean; once?: boolean };
type Fields = Record<string, any>;

declare const host: {
    root(): Id;
    /** A tag in lower case, or `#text`, `#comment`, `#document` or `#document-fragment`. */
    name(node: Id): string;
    parent(node: Id): Id | null;
    children(node: Id): Id[];
    sibling(node: Id, direction: number): Id | null;
    create(name: string): Id;
    clone(node: Id, isDeep: boolean): Id;
    /** Returns a fragment. */
    parse(context: string, html: string): Id;
    content(template: Id): Id;
    insert(parent: Id, child: Id, before: Id | null): void;
    remove(node: Id): void;
    text(node: Id): string;
    setText(node: Id, text: string): void;
    html(node: Id): string;

    byId(id: string): Id | null;
    query(node: Id, selector: string, isAll: boolean): Id[];
    closest(node: Id, selector: string): Id | null;
    at(x: number, y: number): Id | null;

    attribute(node: Id, name: string): string | null;
    attributeNames(node: Id): string[];
    setAttribute(node: Id, name: string, value: string | null): void;
    style(node: Id, property: string): string;
    setStyle(node: Id, property: string, value: string, isImportant: boolean): void;
    computedStyle(node: Id, property: string): string;
    value(node: Id): string;
    setValue(node: Id, value: string): void;
    setChecked(node: Id, isChecked: boolean): void;
    select(node: Id): void;
    focused(): Id | null;
    focus(node: Id | null): void;
    /** Makes it take the mouse even where it is clear. */
    listens(node: Id): void;

    /** One of the lists in `measure`, in CSS pixels. */
    measure(node: Id, what: "rect" | "offset" | "client" | "scroll"): number[];
    isRendered(node: Id): boolean;
    scroll(node: Id, x: number, y: number): void;
    /** Width, height and scale. */
    view(): number[];

    state(pointer: string): any;
    output(pointer: string, json: string): void;
    /** In milliseconds. */
    now(): number;
    /** Asks for a `tick` at that time or sooner. */
    wake(time: number): void;
    random(): number;
    log(level: string, text: string): void;
    report(text: string, stack: string): void;
    /** Compiles the code of an attribute such as `onclick`. */
    handler(code: string): (event: unknown) => unknown;
};

interface String {
    toWellFormed(): string;
}
