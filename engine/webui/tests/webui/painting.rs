use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::Run;

const HUD: &str = "<style>
body { margin: 0 } div { position: absolute; width: 150px; height: 90px; color: white }
#a { left: 20px; top: 20px; background: rgb(0 0 255 / 50%) }
#b { left: 220px; top: 100px; background: linear-gradient(red, blue); border-radius: 20px; box-shadow: 0 9px 20px black }
#c { left: 420px; top: 200px; background: #333; overflow: hidden }
</style><div id=a data-state=/score></div><div id=b>Two <b>words</b></div><div id=c><p>Clipped text that runs on and on and on, and on and on and on</p></div>
<script>for (const id of 'abc') game.watch(`/${id}`, (css = '') => (document.getElementById(id).style.cssText = css))</script>";

#[test]
fn a_page_is_clear_where_it_shows_nothing() {
    let mut run = Run::new(HUD);
    let picture = run.picture();
    assert_eq!((picture[(100, 100)].0, picture[(30, 300)].0), ([0, 0, 255, 128], [0; 4]));
    assert!(run.page.paint().iter().all(|tile| tile.origin.to_array() != [0, 256]));
}

#[test]
fn an_unchanged_page_does_no_work_and_a_changed_number_repaints_one_tile() {
    let mut run = Run::new(HUD);
    run.set("/score", 10);
    let (tiles, work) = (run.page.paint().to_vec(), run.page.work());
    for _ in 0..20 {
        run.set("/score", 10);
        assert_eq!(run.page.paint(), tiles);
    }
    assert_eq!(run.page.work(), work);

    run.set("/score", 11);
    assert_eq!(run.page.paint().iter().filter(|tile| !tiles.contains(tile)).count(), 1);
    assert_eq!(run.page.work().pixels_painted - work.pixels_painted, 128 * 128);
}

#[test]
fn a_transform_in_percent_follows_the_size_of_its_box() {
    let mut run = Run::new(
        "<body style='margin: 0'><main style='width: 100px'><p style='margin: 0; height: 9px; background: red; translate: 100%'></p></main>
        <script>game.watch('/width', (it) => it && (document.querySelector('main').style.width = it))</script>",
    );
    run.picture();
    run.set("/width", "300px");
    let picture = run.picture();
    assert_eq!([250, 550].map(|x| picture[(x, 4)].0[3]), [0, 255]);
    assert!(run.page.is_hit([550.0, 4.0].into()));
}

#[test]
fn italics_lean_to_the_right() {
    let picture = Run::new("<body style='margin: 0; font-size: 100px'><i>I</i>").picture();
    let [top, bottom] = [35, 85].map(|y| (0..100).find(|&x| picture[(x, y)].0[3] > 0).unwrap());
    assert!(top > bottom + 5, "{top} {bottom}");
}

#[test]
fn repainting_what_changed_gives_the_picture_of_a_fresh_page() {
    let styles = [
        "",
        "display: none",
        "opacity: 0.4",
        "left: 300px; top: 140px",
        "transform: rotate(25deg) scale(1.5)",
        "font-size: 60px",
        "z-index: 2; left: 250px; top: 120px",
        "border: 6px solid gold; outline: 4px solid green",
        "overflow: hidden; height: 12px",
    ];
    let (mut random, mut run, mut seen) = (fastrand::Rng::with_seed(3), Run::new(HUD), BTreeSet::new());
    let mut before = run.picture();
    for turn in 0..80 {
        let (id, style) = (random.choice(["/a", "/b", "/c"]).unwrap(), random.choice(styles).unwrap());
        run.set(id, style);
        run.set("/score", json!(turn / 8 * 997));
        let (mut fresh, state): (_, Value) = (Run::new(HUD), run.trees.borrow().state.root().clone());
        fresh.set("", state.clone());
        let picture = run.picture();
        assert!(picture == fresh.picture(), "turn {turn}: {state}");
        seen.extend((picture != before).then_some(style));
        before = picture;
    }
    assert_eq!(seen.len(), styles.len(), "each style must have changed the picture");
}
