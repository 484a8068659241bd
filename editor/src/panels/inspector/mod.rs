//! The selection's name, tag and components. Every row comes from the components' own descriptions.

mod add_component;
mod component;
mod level;
mod motion;
mod pages;
mod prefab;
pub(super) mod scripts;
pub(super) mod shaders;

use diorama_diagnostics::Level;
use diorama_scene::{ChangeCursor, ComponentId, Handle};
use diorama_workspace::{Call, commands::object};
use egui::{ScrollArea, Ui};

use super::{Panel, outliner::problems};
use crate::{design::*, forms::Shown, language::tr, session::Context};

#[derive(Default)]
pub struct Inspector {
    /// The selection's revision and the scene's state that `summary` is right for.
    summed_up: Option<(u64, ChangeCursor)>,
    summary: Summary,
    adding: add_component::AddComponent,
}

/// What the selected objects have in common. `None` where they differ.
#[derive(Default)]
struct Summary {
    name: Option<String>,
    tag: Option<String>,
    is_active: Option<bool>,
    components: Vec<(ComponentId, Shown)>,
    differences: Vec<diorama_workspace::commands::overrides::Difference>,
}

fn shared<T: PartialEq>(objects: &[Handle], value: impl Fn(Handle) -> T) -> Option<T> {
    let first = value(*objects.first()?);
    objects.iter().all(|&object| value(object) == first).then_some(first)
}

impl Summary {
    fn of(cx: &Context<'_>) -> Summary {
        let (scene, objects) = (cx.scene, cx.view.selection.handles());
        let kinds =
            scene.registry().types().iter().filter(|kind| objects.iter().all(|&it| scene.has(it, kind.id)));
        let is_on_screen = objects.iter().all(|&it| scene.get::<diorama_components::Widget>(it).is_some());
        let kinds = kinds.filter(|kind| !is_on_screen || kind.id != diorama_scene::ComponentId::TRANSFORM);
        let components = kinds.filter_map(|kind| {
            let values = objects.iter().rev().filter_map(|&object| scene.component_json(object, kind.id));
            Some((kind.id, Shown::of(&kind.shape, values)?))
        });
        Summary {
            name: shared(objects, |object| scene.name(object)).map(str::to_owned),
            tag: shared(objects, |object| scene.tag(object)).map(str::to_owned),
            is_active: shared(objects, |object| scene.is_active(object)),
            components: components.collect(),
            differences: prefab::differences(cx),
        }
    }
}

/// The same change for each selected object, as one undo step.
fn set_each(cx: &mut Context<'_>, name: Option<String>, tag: Option<String>, active: Option<bool>) {
    let set = |object| Call::new(object::Set { object, name: name.clone(), tag: tag.clone(), active });
    cx.edit(cx.selected().into_iter().map(set).collect(), false);
}

impl Panel for Inspector {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let Some(active) = cx.view.selection.active() else {
            return empty_state(
                ui,
                icons::CURSOR_CLICK,
                &tr!("Select an object in the viewport or the outliner to edit it."),
            );
        };
        let state = Some((cx.view.selection.revision(), cx.scene.cursor()));
        if std::mem::replace(&mut self.summed_up, state) != state {
            self.summary = Summary::of(cx);
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            // What is half typed for one object must not land on the next.
            ui.push_id(cx.scene.id(active), |ui| {
                self.header(ui, cx);
                prefab::show(ui, cx, &self.summary.differences);
                notes(ui, cx, active);
                for (id, shown) in &self.summary.components {
                    ui.push_id(id, |ui| component::show(ui, cx, *id, shown, &self.summary.differences));
                }
            });
            ui.add_space(PAD);
            padded(ui, |ui| self.adding.show(ui, cx));
        });
    }
}

impl Inspector {
    fn header(&self, ui: &mut Ui, cx: &mut Context<'_>) {
        let (summary, count) = (&self.summary, cx.view.selection.handles().len());
        ui.spacing_mut().item_spacing.y = 0.0;
        toolbar(ui, |ui| {
            if let Some(is_active) = checkbox(ui, &tr!("Active"), summary.is_active) {
                set_each(cx, None, None, Some(is_active));
            }
            let hint = tr!("{count} objects", count = count);
            if let (_, Some(name)) =
                text_value(ui, &tr!("Name"), summary.name.as_deref().unwrap_or_default(), &hint)
            {
                set_each(cx, Some(name), None, None);
            }
        });
        let (label, doc) = (tr!("Tag"), tr!("A word that searches and scripts find the object by."));
        let row = PropertyRow {
            label: &label,
            doc: &doc,
            is_changed: summary.tag.as_deref() != Some(""),
            ..Default::default()
        };
        let row = row.show(ui, |ui| tag_picker(ui, cx, &label, summary.tag.as_deref()));
        if let Some(tag) = row.inner.or(row.is_reset.then(String::new)) {
            set_each(cx, None, Some(tag), None);
        }
    }
}

/// Offers the project's tags and those in use in the scene, and takes any other that is typed.
fn tag_picker(ui: &mut Ui, cx: &Context<'_>, name: &str, current: Option<&str>) -> Option<String> {
    let (none, mut chosen) = (tr!("None"), None);
    dropdown(ui, name, ("", current.map_or("—", |tag| if tag.is_empty() { &none } else { tag })), |ui| {
        ui.set_width(ui.min_rect().width().max(180.0));
        let typed = remembered_search(ui, &tr!("Find or make a tag")).trim().to_owned();
        let in_use = cx.scene.handles().map(|object| cx.scene.tag(object));
        let known = cx
            .workspace
            .project()
            .settings
            .tags
            .iter()
            .map(String::as_str)
            .chain(in_use)
            .filter(|tag| !tag.is_empty());
        let known: std::collections::BTreeSet<&str> = known.collect();
        for &tag in known.iter().filter(|tag| tag.to_lowercase().contains(&typed.to_lowercase())).take(20) {
            if (MenuItem {
                icon: icons::TAG,
                title: tag,
                is_checked: current == Some(tag),
                ..Default::default()
            })
            .show(ui)
            {
                chosen = Some(tag.to_owned());
            }
        }
        let is_new = !typed.is_empty() && !known.contains(typed.as_str());
        let is_entered = !typed.is_empty() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if is_new && MenuItem::new(icons::PLUS, &tr!("New tag {name}", name = &typed)).show(ui) || is_entered
        {
            chosen = Some(typed);
            ui.close();
        }
    });
    chosen
}

fn notes(ui: &mut Ui, cx: &Context<'_>, object: Handle) {
    for problem in problems(cx, object) {
        padded(ui, |ui| message(ui, problem.level, &problem.message));
    }
    if cx.state.is_running_game() {
        padded(ui, |ui| {
            message(ui, Level::Info, &tr!("This is the game's copy. Edits here can be kept when it stops."))
        });
    }
}
