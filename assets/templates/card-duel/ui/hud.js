// Shows the state that scripts/hud.luau sets, and sends it what the player asks for.

const find = (selector) => document.querySelector(selector);

function element(tag, text) {
    return Object.assign(document.createElement(tag), { textContent: text });
}

function showSide(side) {
    const { cards, health } = game.get(`/sides/${side}`, { cards: 0, health: 0 });
    find(`#${side} div:empty`).style.width = `${Math.min(100 * health / (game.get(`/full/${side}`) || 1), 100)}%`;
    if (side === "boss") find("#boss").hidden = health === 0;
    else find(`#${side} small`).textContent = `${cards} ${cards === 1 ? "card" : "cards"} · ${health} health`;
}

function outcome() {
    const winner = game.get("/winner");
    if (game.get("/mode") === "boss") return winner === "boss" ? "The dragon wins" : "The dragon is slain";
    return winner ? `Player ${winner} wins` : "A draw";
}

game.watch("/screen", (screen = "menu") => {
    for (const part of document.querySelectorAll(".screen")) part.hidden = part.id !== screen;
    find("#outcome").textContent = outcome();
});
for (const pointer of ["/sides", "/full"]) game.watch(pointer, () => ["one", "two", "boss"].forEach(showSide));
game.watch("/can_fill", (can) => (find("#fill").disabled = !can));
game.watch("/can_fight", (can) => (find("#fight").disabled = !can));
game.watch("/log", (lines = []) => find("#battle").replaceChildren(...lines.map((line) => element("p", line))));
game.watch("/card", (card) => {
    if (card) find("#hint").replaceChildren(element("b", card.name), ` · ${card.text}`);
    else find("#hint").textContent = "Drag cards from the hands into the slots. Slot 1 moves first, and takes the blows.";
});

document.addEventListener("click", (event) => {
    const { action, mode } = (event.target.closest("button") || event.target).dataset;
    if (action) game.output("/action", action);
    if (mode) game.output("/mode", mode);
});
