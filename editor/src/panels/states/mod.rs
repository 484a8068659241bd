//! A state machine: one layer as a graph, beside the fields of what is selected in it.

mod graph;

use diorama_animation::clip_names;
use diorama_assets::data::{Data, DataFile, DataKind, State, StateLayer, StateMachine, Transition};
use diorama_components::Animator;
use diorama_diagnostics::Level;
use diorama_scene::{Field, Handle, json};
use diorama_workspace::commands::asset_settings;
use egui::{ScrollArea, Ui, UiBuilder};
use serde_json::{Value, json};

use super::Panel;
use crate::{
    design::*,
    forms::{FieldEdit, Form, HeldEdit, Shown, bone_names},
    language::tr,
    session::Context,
};

const FORM_WIDTH: f32 = 320.0;

#[derive(Default)]
pub struct States {
    layer: usize,
    chosen: Chosen,
    held: HeldEdit,
}

#[derive(Clone, Default, PartialEq)]
enum Chosen {
    #[default]
    Nothing,
    State(String),
    Transition(usize),
}

impl Panel for States {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let Some(path) = cx.view.edited_machine.clone() else {
            let advice = tr!("Double-click a state machine, or press Edit the states under an Animator.");
            return empty_state(ui, icons::FLOW_ARROW, &advice);
        };
        let loaded = cx.workspace.assets().get::<Data<StateMachine>>(&path);
        let saved = match &loaded.value {
            Ok(machine) => &machine.0,
            Err(problem) => return padded(ui, |ui| message(ui, Level::Error, problem)),
        };
        let (user, mut machine) = (user_of(cx, &path), saved.clone());
        let whole = ui.available_rect_before_wrap();
        let (canvas, side) = whole.split_left_right_at_x(whole.right() - FORM_WIDTH.min(whole.width() / 2.0));
        let mut left = ui.new_child(UiBuilder::new().max_rect(canvas));
        toolbar(&mut left, |ui| self.layers(ui, &mut machine));
        // The click that ends the typing of a name may choose another state.
        let named = self.chosen.clone();
        if let Some(layer) = machine.layers.get_mut(self.layer) {
            let live = cx
                .workspace
                .game()
                .zip(user)
                .and_then(|(game, user)| game.animation().playing(cx.scene, user, self.layer));
            graph::show(&mut left, (&path, self.layer), layer, &mut self.chosen, live);
        }

        let mut right = ui.new_child(UiBuilder::new().max_rect(side).id_salt("fields"));
        let values = json::to_value(saved);
        let edit = ScrollArea::vertical().auto_shrink(false).show(&mut right, |ui| {
            self.rename(ui, &mut machine, &named);
            user.iter()
                .flat_map(|&it| diorama_animation::problems(cx.scene, cx.workspace.assets(), it))
                .for_each(|problem| {
                    padded(ui, |ui| message(ui, Level::Warning, &problem));
                });
            self.fields(ui, cx, saved, &self.held.over(&values), user)
        });
        self.held.update(cx, &path, &values, edit.inner);
        if machine != *saved {
            let values = json::Object::from_iter([("layers".into(), json::to_value(&machine.layers))]);
            cx.run(asset_settings::Set { path, values });
        }
    }
}

/// An object that the machine drives: the selected one if it can be.
fn user_of(cx: &Context<'_>, path: &str) -> Option<Handle> {
    let uses = |&object: &Handle| {
        cx.scene
            .get::<Animator>(object)
            .and_then(|it| it.machine.as_ref())
            .is_some_and(|it| it.as_str() == path)
    };
    cx.view
        .selection
        .with_descendants()
        .iter()
        .copied()
        .chain(cx.scene.iter::<Animator>().map(|(it, _)| it))
        .find(uses)
}

impl States {
    fn layers(&mut self, ui: &mut Ui, machine: &mut StateMachine) {
        self.layer = self.layer.min(machine.layers.len().saturating_sub(1));
        let names: Vec<String> = machine.layers.iter().map(|layer| layer.name.clone()).collect();
        if let Some(layer) = segments(ui, &names, self.layer) {
            (self.layer, self.chosen) = (layer, Chosen::Nothing);
        }
        if icon_button(ui, icons::STACK_PLUS, &tr!("Add a layer"), false).clicked() {
            machine
                .layers
                .push(StateLayer { name: format!("Layer {}", names.len() + 1), ..StateLayer::default() });
            (self.layer, self.chosen) = (names.len(), Chosen::Nothing);
        }
        if names.len() > 1 && icon_button(ui, icons::STACK_MINUS, &tr!("Remove this layer"), false).clicked()
        {
            machine.layers.remove(self.layer);
        }
        caption(ui, &tr!("Right-click adds a state. Drag from a free pin to add a transition."));
    }

    /// A state's name is its key, which transitions and the start follow.
    fn rename(&mut self, ui: &mut Ui, machine: &mut StateMachine, named: &Chosen) {
        let (Chosen::State(old), Some(layer)) = (named, machine.layers.get_mut(self.layer)) else {
            return;
        };
        let name = tr!("State");
        let typed = PropertyRow::new(&name).show(ui, |ui| text_value(ui, &name, old, "").1).inner;
        let Some(new) = typed
            .map(|it| it.trim().to_owned())
            .filter(|it| !it.is_empty() && !layer.states.contains_key(it))
        else {
            return;
        };
        let Some(state) = layer.states.remove(old) else { return };
        layer.states.insert(new.clone(), state);
        let mentions =
            layer.transitions.iter_mut().flat_map(|it| [&mut it.from, &mut it.to]).chain([&mut layer.start]);
        mentions.filter(|name| *name == old).for_each(|name| name.clone_from(&new));
        if self.chosen == *named {
            self.chosen = Chosen::State(new);
        }
    }

    fn fields(
        &self,
        ui: &mut Ui,
        cx: &Context<'_>,
        machine: &StateMachine,
        values: &Value,
        user: Option<Handle>,
    ) -> Option<FieldEdit> {
        let (kind, layer) = (DataKind::of_path(StateMachine::SUFFIX)?, machine.layers.get(self.layer)?);
        let clips = user.map(|it| clip_names(cx.scene, cx.workspace.assets(), it)).unwrap_or_default();
        let (parameters, states): (Vec<_>, Vec<_>) =
            (machine.parameters.keys().cloned().collect(), layer.states.keys().cloned().collect());
        let names = [
            ("clip", clips),
            ("mask", user.map(|it| bone_names(cx, it)).unwrap_or_default()),
            ("blend_by", parameters.clone()),
            ("parameter", parameters),
            ("start", states),
        ];
        let part = |ui: &mut Ui, path: Value, shape: &Field, defaults: &Value, left_out: &[&str]| {
            let path: Vec<String> = serde_json::from_value(path).ok()?;
            let shown = Shown::one(
                path.iter()
                    .try_fold(values, |inner, key| {
                        inner.get(key).or_else(|| inner.get(key.parse::<usize>().ok()?))
                    })?
                    .clone(),
            );
            let mut form = Form::new(cx);
            form.names = &names;
            let fields = shape.fields().iter().filter(|field| !left_out.contains(&field.name.as_str()));
            ui.push_id(&path, |ui| form.show(ui, fields, &shown, defaults));
            form.edit.map(|edit| FieldEdit { path: [path, edit.path].concat(), ..edit })
        };
        let (layer, of_layer) = (self.layer.to_string(), &Field::of::<StateLayer>(""));
        let of_chosen = match &self.chosen {
            Chosen::Nothing => None,
            Chosen::State(name) => {
                let shape = &Field::of::<State>("");
                part(
                    ui,
                    json!(["layers", layer, "states", name]),
                    shape,
                    &json::to_value(&State::default()),
                    &["position"],
                )
            }
            Chosen::Transition(index) => {
                let (path, shape) = (
                    json!(["layers", layer, "transitions", index.to_string()]),
                    &Field::of::<Transition>(""),
                );
                part(ui, path, shape, &json::to_value(&Transition::default()), &["from", "to"])
            }
        };
        let of_layer = section(ui, icons::STACK, &tr!("Layer"), "", |_| {}).then(|| {
            part(
                ui,
                json!(["layers", layer]),
                of_layer,
                &json::to_value(&StateLayer::default()),
                &["states", "transitions"],
            )
        });
        let of_machine = section(ui, icons::FLOW_ARROW, &tr!("State machine"), "", |_| {})
            .then(|| part(ui, json!([]), &kind.shape, &kind.defaults, &["layers"]));
        of_chosen.or(of_layer.flatten()).or(of_machine.flatten())
    }
}
