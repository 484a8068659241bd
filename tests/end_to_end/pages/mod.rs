//! HTML pages in a running game, in an export, and among the project's files.

mod card_duel;

use serde_json::{Value, json};

use crate::support::{Client, Run, Sandbox, assert_mentions, packed_files};

const PAGE: &str = "<link rel=stylesheet href=hud.css><button>Gold <b data-state=/gold></b></button><input><img src=../art/coin.png>
<script src=hud.js></script>";
const STYLE: &str = "button { position: absolute; left: 100px; top: 100px; width: 200px; height: 80px; background: #00f; border: 0 }";
const CODE: &str = "document.querySelector('button').onclick = () => game.output('/buy', 5);
document.querySelector('input').oninput = (event) => game.output('/name', event.target.value);";
/// It keeps what it hears in its object's tag.
const SCRIPT: &str = "local S = {}
function S:start() pages.set_state(self.object, '/gold', 10) end
function S:note(text) self.object.tag ..= text .. ';' end
function S:page_output(it)
    self:note(`{it.pointer}={it.value}`)
    if it.pointer == '/buy' then pages.set_state(it.page, '/gold', pages.state(it.page, '/gold') - it.value) end
end
function S:clicked(widget) self:note(widget.name) end
function S:update() for _, action in { 'fire', 'jump' } do if input.pressed(action) then self:note(action) end end end
return S";

pub fn project() -> Sandbox {
    let project = Sandbox::starter();
    [
        ("ui/hud.html", PAGE),
        ("ui/hud.css", STYLE),
        ("ui/hud.js", CODE),
        ("hud.luau", SCRIPT),
        ("art/notes.txt", ""),
    ]
    .into_iter()
    .for_each(|(path, text)| project.write(path, text));
    image::RgbImage::new(8, 8).save(project.root.join("art/coin.png")).unwrap();
    project.json(r#"config set input.fire ["mouse_left"]"#);
    let mut batch = project.batch();
    batch.create("/Page", json!({ "Widget": {}, "WebPage": { "source": "ui/hud.html" } }));
    batch.call("script.attach", json!({ "object": "/Page", "path": "hud.luau" }));
    batch.finish().succeeds();
    project
}

fn act(client: &mut impl Client, input: Value) {
    client.call("play.input", input);
    client.call("play.step", json!({ "steps": 3 }));
}

fn elements(client: &mut impl Client, page: &str, selector: &str) -> Vec<Value> {
    client.call("play.page", json!({ "object": page, "selector": selector }))["elements"]
        .as_array()
        .unwrap()
        .clone()
}

#[track_caller]
fn click(client: &mut impl Client, page: &str, selector: &str) {
    let element =
        elements(client, page, selector).pop().unwrap_or_else(|| panic!("{selector} does not show"));
    let middle = [0, 1].map(|axis| {
        element["position"][axis].as_f64().unwrap() + element["size"][axis].as_f64().unwrap() / 2.0
    });
    act(client, json!({ "pointer": middle, "tap": ["mouse_left"] }));
}

fn start(client: &mut impl Client) {
    client.ask("play.start");
    client.ask("play.step");
}

/// What the script has heard since the last call.
fn heard(client: &mut impl Client) -> String {
    let tag = client.get("/Page")["tag"].as_str().unwrap_or_default().to_owned();
    client.call("object.set", json!({ "object": "/Page", "tag": "" }));
    tag
}

#[test]
fn a_page_takes_what_hits_it_and_the_game_gets_the_rest() {
    let project = project();
    let mut batch = project.batch();
    start(&mut batch);
    click(&mut batch, "/Page", "button");
    assert_eq!(
        (heard(&mut batch), &elements(&mut batch, "/Page", "b")[0]["text"]),
        ("/buy=5;".into(), &json!("5"))
    );
    act(&mut batch, json!({ "pointer": [900, 500], "tap": ["mouse_left", "space"] }));
    assert_eq!(heard(&mut batch), "fire;jump;");

    click(&mut batch, "/Page", "input");
    act(&mut batch, json!({ "text": "Ann", "tap": ["space"] }));
    assert_eq!(heard(&mut batch), "/name=Ann;");
    act(&mut batch, json!({ "pointer": [900, 500], "tap": ["mouse_left"] }));
    act(&mut batch, json!({ "tap": ["space"] }));
    assert_eq!(heard(&mut batch), "fire;jump;");

    batch.set("/Page", "WebPage.active", json!(false));
    batch.ask("play.step");
    act(&mut batch, json!({ "pointer": [200, 140], "tap": ["mouse_left"] }));
    assert_eq!(heard(&mut batch), "fire;");
    batch.set("/Page", "WebPage.active", json!(true));
    batch.ask("play.step");
    assert_eq!(elements(&mut batch, "/Page", "b")[0]["text"], "5");
    batch.refuses("play.page", json!({ "object": "/Crate" }), &["/Crate has no WebPage"]);
}

#[test]
fn z_order_decides_between_a_page_and_a_native_widget_for_the_eye_and_the_mouse() {
    let project = project();
    let mut batch = project.batch();
    let widget = json!({ "anchor": "top_left", "offset": [100, 100], "size": [200, 80] });
    batch.create("/Native", json!({ "Widget": widget, "Button": { "color": [1, 0, 0, 1] } }));
    start(&mut batch);
    for (z_order, color, expected) in [(0, [255, 0, 0], ""), (1, [0, 0, 255], "/buy=5;")] {
        batch.set("/Page", "WebPage.z_order", json!(z_order));
        act(&mut batch, json!({ "pointer": [900, 500] }));
        batch
            .call("view.render", json!({ "out": project.outside("view.png"), "width": 1280, "height": 720 }));
        assert_eq!(image::open(project.outside("view.png")).unwrap().to_rgb8()[(120, 170)].0, color);
        click(&mut batch, "/Page", "button");
        assert_eq!(heard(&mut batch), expected);
    }
}

#[test]
fn saving_what_a_page_uses_reloads_it_with_its_state_and_an_endless_loop_stops_only_the_page() {
    let project = project();
    let mut batch = project.batch();
    start(&mut batch);
    click(&mut batch, "/Page", "button");
    project.replace_in("ui/hud.css", "width: 200px", "width: 240px");
    batch.ask("play.step");
    let button = &elements(&mut batch, "/Page", "button")[0];
    assert_eq!((button["size"][0].as_f64(), &button["text"]), (Some(240.0), &json!("Gold 5")));

    project.write("ui/hud.js", "console.log('here');\nwhile (true) Math.abs(1);");
    batch.ask("play.step");
    heard(&mut batch);
    act(&mut batch, json!({ "tap": ["space"] }));
    assert_eq!(heard(&mut batch), "jump;");
    assert_mentions(
        &batch.ask("diagnostics.list").to_string(),
        &["page.console", "ui/hud.js:2: ", "endless loop"],
    );
}

#[test]
fn a_change_to_the_page_alone_asks_for_a_frame_and_an_unchanged_one_does_not() {
    let project = project();
    project.json("object delete /Crate");
    project.write("ui/hud.css", format!("{STYLE} button:hover {{ background: red }}"));
    let mut editor = project.editor();
    start(&mut editor);
    for (pointer, is_new) in [([900, 500], false), ([200, 140], true), ([205, 140], false)] {
        editor
            .call("view.render", json!({ "out": project.outside("view.png"), "width": 1280, "height": 720 }));
        act(&mut editor, json!({ "pointer": pointer }));
        assert_eq!(editor.game().unwrap().is_gliding(), is_new, "{pointer:?}");
    }
}

#[test]
fn going_back_in_a_run_takes_the_page_back_too() {
    let project = project();
    let mut batch = project.batch();
    start(&mut batch);
    (0..2).for_each(|_| click(&mut batch, "/Page", "button"));
    for (step, gold) in [(4, "5"), (1, "10"), (7, "0")] {
        batch.call("play.seek", json!({ "step": step }));
        assert_eq!(elements(&mut batch, "/Page", "b")[0]["text"], gold);
    }
}

#[test]
fn moves_keep_a_pages_addresses_and_check_finds_what_is_broken() {
    let project = project();
    project.json("page set-sample ui/hud.html gold=3");
    assert_eq!(project.json("asset users art/coin.png")["users"][0]["file"], "ui/hud.html");
    project.json("asset move art/coin.png art/gold.png");
    project.json("asset move ui/hud.html main.html");
    assert_mentions(&project.read("main.html"), &["href=ui/hud.css", "src=art/gold.png", "src=ui/hud.js"]);
    assert_mentions(&project.read("main.sample.json"), &["\"gold\": 3"]);
    project.diorama("check").succeeds();

    project.replace_in("ui/hud.js", "oninput =", "oninput = =");
    std::fs::remove_file(project.root.join("art/gold.png")).unwrap();
    let run = project.diorama("check").exits(1, &[]);
    assert_mentions(&run.stdout, &["ui/hud.js:2: SyntaxError", "art/gold.png", "2 errors"]);
}

#[test]
fn the_export_holds_what_a_page_uses_and_a_game_without_pages_is_smaller() {
    let project = project();
    project.json("page set-sample ui/hud.html gold=3");
    let export =
        |out: &str| project.json(&format!("game export ../{out}"))["executable"].as_str().unwrap().to_owned();
    let game = export("out");
    assert_eq!(
        packed_files(&project.outside("out")).join(" "),
        "art/coin.png hud.luau ui/hud.css ui/hud.html ui/hud.js"
    );
    let run =
        Run::of(project.command(&game).args(["--headless", "--steps", "2", "--screenshot", "../shot.png"]))
            .succeeds();
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    assert_eq!(image::open(project.outside("shot.png")).unwrap().to_rgb8()[(120, 170)].0, [0, 0, 255]);

    project.json("object delete /Page");
    let [full, slim] = [game, export("slim")].map(|path| std::fs::metadata(path).unwrap().len());
    assert!(slim + 5_000_000 < full, "{slim} and {full}");
}

#[test]
fn a_new_page_works_as_it_is() {
    let project = Sandbox::empty();
    project.diorama("page new hud.txt").exits(1, &["must end with .html"]);
    project.json("page new ui/new.html");
    project.diorama("page new ui/new.html").exits(1, &["exists already"]);
    let mut batch = project.batch();
    batch.create("/Page", json!({ "WebPage": { "source": "ui/new.html" } }));
    start(&mut batch);
    assert_mentions(
        &batch.ask("diagnostics.list").to_string(),
        &["ui/new.html is not shown: /Page needs a Widget"],
    );
    batch.call("component.add", json!({ "object": "/Page", "component": "Widget" }));
    batch.ask("play.step");
    click(&mut batch, "/Page", "#bonus");
    assert_eq!(batch.call("play.page", json!({ "object": "/Page" }))["output"], json!({ "bonus": 5 }));
}
