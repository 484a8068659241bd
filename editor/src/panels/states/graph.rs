//! A layer's states as nodes. Each transition has an output of its own, and the last output starts a new one.

use diorama_animation::Playing;
use diorama_assets::data::{Comparison, State, StateLayer, Transition};
use egui::{Frame, Pos2, Rect, Ui, pos2};
use egui_snarl::{
    InPin, InPinId, NodeId, OutPin, OutPinId, Snarl,
    ui::{
        BackgroundPattern, PinInfo, PinPlacement, SnarlPin, SnarlStyle, SnarlViewer, SnarlWidget, WireLayer,
    },
};

use super::Chosen;
use crate::{design::*, language::tr};

/// The name of the node that stands for every state. It stays at the origin.
const ANY: &str = "";

struct Viewer<'a> {
    /// As it was when the nodes were made.
    shown: &'a StateLayer,
    layer: &'a mut StateLayer,
    chosen: &'a mut Chosen,
    live: Option<Playing>,
    tokens: Tokens,
}

pub(super) fn show(
    ui: &mut Ui,
    key: (&str, usize),
    layer: &mut StateLayer,
    chosen: &mut Chosen,
    live: Option<Playing>,
) {
    let (id, is_held, tokens) = (ui.id().with(key), ui.input(|input| input.pointer.any_down()), tokens(ui));
    let dragged: Vec<(String, Pos2)> = ui.data(|data| data.get_temp(id.with("dragged"))).unwrap_or_default();
    let mut snarl = Snarl::new();
    let saved = layer.states.iter().map(|(name, state)| (name.as_str(), Pos2::from(state.position)));
    let nodes: Vec<NodeId> = [(ANY, Pos2::ZERO)]
        .into_iter()
        .chain(saved)
        .map(|(name, place)| {
            snarl.insert_node(
                dragged.iter().find(|it| it.0 == name && name != ANY).map_or(place, |it| it.1),
                name.to_owned(),
            )
        })
        .collect();
    for &node in &nodes {
        for (output, (_, transition)) in leaving(layer, &snarl[node].clone()).enumerate() {
            if let Some(&to) = nodes[1..].iter().find(|&&other| snarl[other] == transition.to) {
                snarl.connect(OutPinId { node, output }, InPinId { node: to, input: 0 });
            }
        }
    }
    let frame =
        Frame::new().inner_margin(PAD).corner_radius(RADIUS).fill(tokens.raised).stroke((1.0, tokens.border));
    let style = SnarlStyle {
        node_frame: Some(frame),
        header_frame: Some(Frame::new().inner_margin(GAP)),
        header_drag_space: Some(egui::Vec2::ZERO),
        collapsible: Some(false),
        pin_placement: Some(PinPlacement::Edge),
        pin_size: Some(1.5 * PAD),
        wire_frame_size: Some(2.0 * ROW),
        wire_layer: Some(WireLayer::AboveNodes),
        wire_width: Some(2.0),
        bg_frame: Some(Frame::new().fill(tokens.window)),
        bg_pattern: Some(BackgroundPattern::NoPattern),
        max_scale: Some(1.0),
        ..SnarlStyle::new()
    };
    let mut viewer = Viewer { shown: &layer.clone(), layer, chosen, live, tokens };
    SnarlWidget::new().id(id).style(style).show(&mut snarl, &mut viewer, ui);

    let places: Vec<(String, Pos2)> = snarl.nodes_pos().map(|(place, name)| (name.clone(), place)).collect();
    for (name, place) in places.iter().filter(|_| !is_held) {
        if let Some(state) =
            layer.states.get_mut(name).filter(|state| place.distance(state.position.into()) > 1.0)
        {
            state.position = place.round().into();
        }
    }
    ui.data_mut(|data| data.insert_temp(id.with("dragged"), if is_held { places } else { Vec::new() }));
}

/// With their indices in the layer.
fn leaving<'a>(layer: &'a StateLayer, state: &'a str) -> impl Iterator<Item = (usize, &'a Transition)> {
    layer.transitions.iter().enumerate().filter(move |(_, transition)| transition.from == state)
}

fn describe(transition: &Transition) -> String {
    let conditions = transition.conditions.iter().map(|it| match it.is {
        Comparison::On => it.parameter.clone(),
        Comparison::Off => tr!("not {name}", name = &it.parameter),
        Comparison::Above => format!("{} > {}", it.parameter, it.value),
        Comparison::Below => format!("{} < {}", it.parameter, it.value),
    });
    let parts: Vec<String> = conditions
        .chain(transition.exit_time.map(|it| tr!("after {count}×", count = it.to_string())))
        .collect();
    if parts.is_empty() { tr!("at once") } else { parts.join(", ") }
}

impl Viewer<'_> {
    fn transition_at(&self, pin: &OutPin, snarl: &Snarl<String>) -> Option<usize> {
        leaving(self.shown, &snarl[pin.id.node]).nth(pin.id.output).map(|(index, _)| index)
    }

    fn remove_transitions(&mut self, is_removed: impl Fn(usize, &Transition) -> bool) {
        let kept = self.shown.transitions.iter().enumerate().filter(|(index, it)| !is_removed(*index, it));
        (self.layer.transitions, *self.chosen) = (kept.map(|(_, it)| it.clone()).collect(), Chosen::Nothing);
    }
}

impl SnarlViewer<String> for Viewer<'_> {
    fn title(&mut self, name: &String) -> String {
        if name == ANY { tr!("Any state") } else { name.clone() }
    }

    fn node_frame(
        &mut self,
        frame: Frame,
        node: NodeId,
        _: &[InPin],
        _: &[OutPin],
        snarl: &Snarl<String>,
    ) -> Frame {
        let is_live = self.live.as_ref().is_some_and(|live| live.name == snarl[node]);
        let frame = if is_live { frame.fill(self.tokens.selected) } else { frame };
        if *self.chosen == Chosen::State(snarl[node].clone()) {
            frame.stroke((1.0, self.tokens.accent))
        } else {
            frame
        }
    }

    fn show_header(
        &mut self,
        node: NodeId,
        _: &[InPin],
        _: &[OutPin],
        ui: &mut Ui,
        snarl: &mut Snarl<String>,
    ) {
        let icon = match snarl[node].as_str() {
            ANY => icons::ASTERISK,
            name if name == self.shown.start => icons::PLAY,
            _ => icons::CIRCLE,
        };
        let title = egui::Label::new(with_icon(icon, &self.title(&snarl[node]))).selectable(false);
        if ui.add(title.sense(egui::Sense::CLICK)).clicked() && snarl[node] != ANY {
            *self.chosen = Chosen::State(snarl[node].clone());
        }
    }

    fn final_node_rect(&mut self, node: NodeId, rect: Rect, ui: &mut Ui, snarl: &mut Snarl<String>) {
        if let Some(live) = self.live.as_ref().filter(|live| live.name == snarl[node]) {
            let (start, length) = (rect.left() + GAP, (rect.width() - 2.0 * GAP) * live.phase);
            let y = rect.bottom() - GAP;
            ui.painter().line_segment([pos2(start, y), pos2(start + length, y)], (2.0, self.tokens.accent));
        }
    }

    fn inputs(&mut self, name: &String) -> usize {
        usize::from(name != ANY)
    }

    fn show_input(&mut self, _: &InPin, _: &mut Ui, _: &mut Snarl<String>) -> impl SnarlPin + 'static {
        PinInfo::circle().with_fill(self.tokens.text_soft)
    }

    fn outputs(&mut self, name: &String) -> usize {
        leaving(self.shown, name).count() + 1
    }

    fn show_output(
        &mut self,
        pin: &OutPin,
        ui: &mut Ui,
        snarl: &mut Snarl<String>,
    ) -> impl SnarlPin + 'static {
        let Some(index) = self.transition_at(pin, snarl) else {
            caption(ui, "+");
            return PinInfo::circle().with_fill(self.tokens.text_faint);
        };
        let is_chosen = *self.chosen == Chosen::Transition(index);
        let label = ui.selectable_label(is_chosen, describe(&self.shown.transitions[index]));
        if label.clicked() {
            *self.chosen = Chosen::Transition(index);
        }
        label.context_menu(|ui| {
            if MenuItem::new(icons::TRASH, &tr!("Remove the transition")).show(ui) {
                self.remove_transitions(|other, _| other == index);
            }
        });
        PinInfo::circle().with_fill(if is_chosen { self.tokens.accent } else { self.tokens.text_soft })
    }

    fn connect(&mut self, from: &OutPin, to: &InPin, snarl: &mut Snarl<String>) {
        let index = self.transition_at(from, snarl).unwrap_or_else(|| {
            self.layer.transitions.push(Transition {
                from: snarl[from.id.node].clone(),
                exit_time: Some(1.0),
                ..Transition::default()
            });
            self.layer.transitions.len() - 1
        });
        self.layer.transitions[index].to.clone_from(&snarl[to.id.node]);
        *self.chosen = Chosen::Transition(index);
    }

    fn disconnect(&mut self, from: &OutPin, _: &InPin, snarl: &mut Snarl<String>) {
        self.drop_outputs(from, snarl);
    }

    fn drop_outputs(&mut self, pin: &OutPin, snarl: &mut Snarl<String>) {
        let removed = self.transition_at(pin, snarl);
        self.remove_transitions(|index, _| Some(index) == removed);
    }

    fn drop_inputs(&mut self, pin: &InPin, snarl: &mut Snarl<String>) {
        self.remove_transitions(|_, transition| transition.to == snarl[pin.id.node]);
    }

    fn has_graph_menu(&mut self, _: Pos2, _: &mut Snarl<String>) -> bool {
        true
    }

    fn show_graph_menu(&mut self, place: Pos2, ui: &mut Ui, _: &mut Snarl<String>) {
        if MenuItem::new(icons::PLUS, &tr!("Add a state")).show(ui) {
            let name = (1..)
                .map(|number| format!("state-{number}"))
                .find(|it| !self.layer.states.contains_key(it))
                .unwrap_or_default();
            if self.layer.states.is_empty() {
                self.layer.start.clone_from(&name);
            }
            self.layer
                .states
                .insert(name.clone(), State { position: place.round().into(), ..State::default() });
            *self.chosen = Chosen::State(name);
        }
    }

    fn has_node_menu(&mut self, name: &String) -> bool {
        name != ANY
    }

    fn show_node_menu(
        &mut self,
        node: NodeId,
        _: &[InPin],
        _: &[OutPin],
        ui: &mut Ui,
        snarl: &mut Snarl<String>,
    ) {
        let name = &snarl[node];
        if MenuItem::new(icons::PLAY, &tr!("Start here")).show(ui) {
            self.layer.start.clone_from(name);
        }
        if MenuItem::new(icons::TRASH, &tr!("Remove the state")).show(ui) {
            self.layer.states.remove(name);
            self.remove_transitions(|_, transition| transition.from == *name || transition.to == *name);
            if self.layer.start == *name {
                self.layer.start = self.layer.states.keys().next().cloned().unwrap_or_default();
            }
        }
    }
}
