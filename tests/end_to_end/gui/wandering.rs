//! A seeded user who presses keys, clicks and drags at random.

use std::collections::BTreeSet;

use diorama_scene::text::write_scene;
use diorama_tests::Gui;
use egui::{Modifiers, Pos2, Rect, pos2};

use crate::support::Sandbox;

/// None of these reaches the desktop or leaves the project.
const KEYS: [&str; 40] = [
    "Ctrl+A",
    "Ctrl+D",
    "Ctrl+R",
    "Ctrl+G",
    "Ctrl+Shift+G",
    "Ctrl+Z",
    "Ctrl+Y",
    "Delete",
    "Escape",
    "Enter",
    "G",
    "T",
    "S",
    "G X 2 Enter",
    "S 0 Enter",
    "W",
    "W",
    "E",
    "R",
    "X",
    "C",
    "V",
    "B",
    "Shift+B",
    "M",
    "H",
    "Shift+H",
    "Alt+H",
    "P",
    "Shift+P",
    "End",
    "Left",
    "OpenBracket",
    "F",
    "7",
    "5",
    "0",
    "Ctrl+0",
    "F2",
    "Ctrl+D",
];
const ACTIONS: [&str; 9] = [
    "Add panel",
    "Add row",
    "Add button",
    "Add cube",
    "Add spot light",
    "Add camera at",
    "Four panes",
    "One pane",
    "Colliders of all",
];

fn somewhere(random: &mut fastrand::Rng, gui: &Gui) -> Pos2 {
    let rows = Rect::from_min_max(pos2(10.0, 130.0), pos2(150.0, 300.0));
    let object = random.choice(gui.scene().walk().collect::<Vec<_>>());
    let over_object = object.and_then(|it| gui.editor().on_screen(gui.scene().world(it).translation.into()));
    let viewport = Rect::from_min_max(pos2(240.0, 140.0), pos2(900.0, 500.0));
    match (random.u8(..3), over_object.filter(|&point| viewport.contains(point))) {
        (0, Some(point)) => point,
        (1, _) => rows.lerp_inside([random.f32(), random.f32()]),
        _ => viewport.lerp_inside([random.f32(), random.f32()]),
    }
}

#[test]
fn whatever_a_user_does_nothing_panics_and_undo_leads_back_to_the_start() {
    let mut verbs = BTreeSet::new();
    for seed in 0..crate::support::seeds(2) {
        let (project, mut random) = (Sandbox::starter(), fastrand::Rng::with_seed(seed));
        let mut gui = project.gui();
        let start = write_scene(gui.scene());
        for _ in 0..100 {
            let (from, to) = (somewhere(&mut random, &gui), somewhere(&mut random, &gui));
            let held =
                random.choice([Modifiers::NONE, Modifiers::NONE, Modifiers::ALT, Modifiers::SHIFT]).unwrap();
            match random.u8(..10) {
                0 | 1 => gui.holding(held, |gui| gui.click_at(from)),
                2 | 3 => gui.holding(held, |gui| gui.drag(from, to)),
                4 => {
                    gui.start_drag(from, to);
                    gui.press(random.choice(KEYS).unwrap());
                    gui.let_go();
                }
                5 => {
                    gui.press("Escape");
                    gui.run(random.choice(ACTIONS).unwrap());
                }
                _ => gui.press(random.choice(KEYS).unwrap()),
            }
        }
        gui.press("Escape Escape");
        let steps = gui.steps();
        verbs.extend(steps.iter().filter_map(|step| step.split(' ').next()).map(str::to_owned));
        steps.iter().for_each(|_| gui.press("Ctrl+Z"));
        assert_eq!(write_scene(gui.scene()), start, "seed {seed}: {steps:?}");
    }
    assert!(["Move", "Create", "Duplicate"].iter().all(|verb| verbs.contains(*verb)), "{verbs:?}");
}
