use diorama_pages::{Input, View};
use glam::Vec2;

use crate::{Run, VIEW, assert_says};

#[test]
fn a_click_travels_down_and_up_and_a_disabled_button_gets_none() {
    let mut run = Run::new(
        "<div><button id=on onclick=\"console.log('attribute')\">On</button><button id=off disabled>Off</button></div><script>
        const div = document.querySelector('div');
        div.addEventListener('click', () => console.log('down'), true);
        div.addEventListener('click', (event) => console.log('up', event.target.id));
        div.onmouseenter = () => console.log('enter');
        </script>",
    );
    assert_eq!(run.click("#on"), ["enter", "down", "attribute", "up on"]);
    assert_says(&run.click("#off"), &[]);
    assert!(!run.page.has_focus(), "a clicked button must leave Space and Enter to the game");
}

#[test]
fn only_what_shows_or_listens_takes_the_mouse() {
    let mut run = Run::new(
        "<style>div { height: 40px }</style><div id=clear></div><div id=solid style='background: red'></div>
        <div id=listens></div><div id=through style='background: red; pointer-events: none'></div>
        <div><span>Words</span></div><script>document.getElementById('listens').onclick = () => {}</script>",
    );
    for (selector, is_hit) in
        [("#clear", false), ("#solid", true), ("#listens", true), ("#through", false), ("span", true)]
    {
        let middle = run.middle(selector);
        assert_eq!(run.page.is_hit(middle), is_hit, "{selector}");
    }
    assert!(!run.page.is_hit(Vec2::new(600.0, 350.0)) && !run.page.is_hit(Vec2::new(-1.0, 60.0)));
}

#[test]
fn hover_and_clicks_find_their_element_at_any_scale() {
    let mut run = Run::new(
        "<style>p { margin: 60px; width: 50px; height: 20px; transform: translateY(50px) } p:hover { width: 80px }</style>
        <p onclick='console.log(event.clientX, event.clientY)'></p>",
    );
    run.page.set_view(View { scale: 2.0, ..VIEW });
    assert_eq!(run.size("p"), Vec2::new(100.0, 40.0));
    assert_eq!(run.click("p"), ["93 120"]);
    assert_eq!(run.size("p").x, 160.0);
    run.page.handle(&Input::Point(None));
    assert_eq!(run.size("p").x, 100.0);
}

#[test]
fn a_form_is_filled_in_by_mouse_and_keys() {
    let mut run = Run::new(
        "<form><input id=name maxlength=4><label><input id=hard type=checkbox> <span>Hard</span></label><button>Go</button></form><script>
        const [name, hard] = document.querySelectorAll('input');
        name.oninput = () => console.log(name.value);
        document.querySelector('form').onsubmit = () => console.log('submit', name.value, hard.checked);
        </script>",
    );
    run.click("#name");
    assert!(run.page.is_typing());
    run.page.handle(&Input::Text("Zoë".into()));
    assert_eq!(run.tap("left backspace"), ["Zoë", "Zë"]);
    run.page.handle(&Input::Text("long".into()));
    assert_eq!(run.tap("enter"), ["Zloë", "submit Zloë false"]);
    assert_eq!(run.tap("tab space tab enter"), ["submit Zloë true"]);
    assert!(run.page.has_focus() && !run.page.is_typing());
    run.click("span");
    assert_eq!(run.click("button"), ["submit Zloë false"]);
    assert!(!run.page.has_focus());
}

#[test]
fn a_field_that_is_hidden_gives_the_keys_back() {
    let mut run = Run::new(
        "<input autofocus><script>game.watch('/gone', (it) => (document.querySelector('input').hidden = it))</script>",
    );
    assert!(run.page.is_typing());
    run.set("/gone", true);
    assert!(!run.page.has_focus());
}

#[test]
fn keys_have_the_names_of_the_web() {
    let mut run = Run::new("<script>addEventListener('keydown', (event) => console.log(event.key))</script>");
    assert_eq!(
        run.tap("w 1 up escape f3 page_down space pad_south"),
        ["w", "1", "ArrowUp", "Escape", "F3", "PageDown", " ", "Enter"]
    );
}

#[test]
fn the_wheel_scrolls_what_is_under_it() {
    let mut run = Run::new(
        "<div style='height: 100px; overflow: auto' onscroll='console.log(this.scrollTop)'><p style='margin: 0; height: 170px'></p></div>",
    );
    run.point("div");
    [1.0, 1.0, -1.0].into_iter().for_each(|notches| _ = run.page.handle(&Input::Wheel(Vec2::Y * notches)));
    assert_eq!(run.said(), ["48", "70", "22"]);
    assert_eq!([run.middle("div").y, run.middle("p").y], [58.0, 71.0]);
}
