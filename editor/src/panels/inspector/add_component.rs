//! The menu of components that the selection could be given.

use diorama_scene::{ComponentType, Registry, Space};
use diorama_workspace::{Call, commands::component};
use egui::{Button, Popup, PopupCloseBehavior, Ui, vec2};

use crate::{
    design::*,
    language::{tr, translate},
    session::Context,
};

#[derive(Default)]
pub struct AddComponent {
    /// All, 3D or 2D.
    space: usize,
}

impl AddComponent {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let (name, width) = (tr!("Add component"), ui.available_width());
        let response = ui.add_sized(vec2(width, ROW), Button::new(with_icon(icons::PLUS, &name)));
        name_control(&response, &name);
        Popup::menu(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width((width - PAD).max(230.0));
            if let Some(kind) = self.choose(ui, cx) {
                add(cx, kind);
                ui.close();
            }
        });
    }

    fn choose<'a>(&mut self, ui: &mut Ui, cx: &Context<'a>) -> Option<&'a ComponentType> {
        let words = remembered_search(ui, &tr!("Search components")).trim().to_lowercase();
        self.space = segments(ui, &[tr!("All"), "3D".into(), "2D".into()], self.space).unwrap_or(self.space);
        let is_offered = |kind: &&ComponentType| {
            let texts = [kind.info.name.to_owned(), sentence(kind.info.name), translate(kind.info.category)];
            !matches!((self.space, kind.info.space), (1, Space::Two) | (2, Space::Three))
                && texts.iter().any(|text| text.to_lowercase().contains(&words))
                && cx.view.selection.handles().iter().any(|&object| !cx.scene.has(object, kind.id))
        };
        let mut kinds: Vec<&ComponentType> = cx.scene.registry().types().iter().filter(is_offered).collect();
        kinds.sort_by_key(|kind| kind.info.category);
        let mut chosen =
            kinds.first().copied().filter(|_| ui.input(|input| input.key_pressed(egui::Key::Enter)));
        if kinds.is_empty() {
            padded(ui, |ui| caption(ui, &tr!("No component matches.")));
        }
        for group in kinds.chunk_by(|a, b| a.info.category == b.info.category) {
            padded(ui, |ui| caption(ui, &translate(group[0].info.category)));
            for &kind in group {
                let needs =
                    kind.info.requires.iter().map(|name| sentence(name)).collect::<Vec<_>>().join(", ");
                let needs = if needs.is_empty() { needs } else { tr!("needs {names}", names = needs) };
                let item = MenuItem {
                    icon: icon_named(kind.info.icon),
                    title: &sentence(kind.info.name),
                    shortcut: &needs,
                    is_checked: false,
                };
                chosen = item.show_with_tip(ui, &translate(&kind.shape.doc)).then_some(kind).or(chosen);
            }
        }
        chosen
    }
}

/// What it needs comes first.
fn with_requirements<'a>(registry: &'a Registry, kind: &'a ComponentType, all: &mut Vec<&'a ComponentType>) {
    for needed in kind.info.requires.iter().filter_map(|name| registry.named(name)) {
        with_requirements(registry, needed, all);
    }
    if all.iter().all(|known| known.id != kind.id) {
        all.push(kind);
    }
}

fn add(cx: &mut Context<'_>, kind: &ComponentType) {
    let (mut kinds, mut calls) = (Vec::new(), Vec::new());
    with_requirements(cx.scene.registry(), kind, &mut kinds);
    for &object in cx.view.selection.handles() {
        calls.extend(kinds.iter().filter(|kind| !cx.scene.has(object, kind.id)).map(|kind| {
            Call::new(component::Add {
                object: cx.name_of(object),
                component: kind.info.name.into(),
                values: Default::default(),
            })
        }));
    }
    cx.edit(calls, false);
}
