//! Blitz lays out only what it thinks has changed. This holds it against a page that is loaded afresh.

use std::collections::BTreeMap;

use crate::{Run, assert_says};

const STYLE: &str = "<!doctype html><style>
body { margin: 0; font-size: 11px } div { padding: 2px; border: 1px solid }
.row { display: flex; gap: 3px } .grid { display: grid; grid-template-columns: 1fr 2fr } .chip { display: inline-block }
.far { position: absolute; right: 5%; top: 30px; translate: -50% } .gone { display: none } .big { font-size: 1.3em }
.mark::before { content: '> ' } .big + * { color: red } div > :first-child { background: gold } div:empty { height: 7px }
</style>";

const CHANGER: &str = "<script>
const root = document.querySelector('main'), pick = (list) => list[Math.floor(Math.random() * list.length)];
const all = (selector) => [root, ...root.querySelectorAll(selector)], part = () => pick(all('*').slice(1));
const words = () => pick(['7', '1234', 'two words', 'a line that is long enough to be broken']);
const changes = {
    box: () => pick(all('div')).append(document.createElement('div')),
    markup: () => pick(all('div')).insertAdjacentHTML(pick(['afterbegin', 'beforeend']), `<div><b>${words()}</b> x</div>`),
    words: () => pick(all('*')).append(words()),
    text: () => part() && (part().textContent = pick([words(), ''])),
    class: () => part()?.classList.toggle(pick(['row', 'grid', 'chip', 'far', 'gone', 'big', 'mark'])),
    style: () => part()?.style.setProperty(...pick([['width', '40px'], ['width', '60%'], ['display', 'none'], ['display', '']])),
    remove: () => part()?.remove(),
    move: () => { const [it, to] = [part(), pick(all('div'))]; if (it && !it.contains(to)) to.prepend(it) },
};
game.watch('/change', ([name] = []) => { if (name) { changes[name](); game.output('/html', root.outerHTML) } });
</script>";

#[test]
fn a_page_that_scripts_have_changed_looks_as_it_does_when_loaded_afresh() {
    let kinds =
        ["box", "markup", "markup", "words", "text", "class", "class", "style", "style", "remove", "move"];
    let mut seen: BTreeMap<&str, u32> = BTreeMap::new();
    for seed in 0..10 {
        let (mut random, mut run) =
            (fastrand::Rng::with_seed(seed), Run::new(&format!("{STYLE}<main></main>{CHANGER}")));
        let mut before = run.picture();
        for turn in 0..40 {
            let kind = random.choice(kinds).unwrap();
            assert_says(&run.set("/change", serde_json::json!([kind, turn])), &[]);
            let html = run.trees.borrow().output.root()["html"].as_str().unwrap().to_owned();
            let (mut fresh, picture) = (Run::new(&format!("{STYLE}{html}")), run.picture());
            let case = format!("seed {seed}, turn {turn}, {kind}: {html}");
            assert_eq!(run.page.elements("main *"), fresh.page.elements("main *"), "{case}");
            assert!(picture == fresh.picture(), "{case}");
            *seen.entry(kind).or_default() += u32::from(picture != before);
            before = picture;
        }
    }
    assert!(seen.len() == 8 && seen.values().all(|count| *count > 5), "{seen:?}");
}
