//! The scene in one, two or four panes. This folder turns egui's input into what `tools` takes, and draws.

pub mod aiming;
pub mod building;
mod camera_previews;
mod collider_handles;
mod flat;
pub mod game;
mod gizmo_paint;
mod linking;
mod look;
mod markers;
mod measuring;
mod navigation;
mod outlines;
mod placing;
mod reshaping;
mod screen;
mod selecting;
mod statistics;
pub mod tiling;
mod toolbar;
mod transforming;
mod view_cube;

use diorama_render::{Ghost, Line, View};
use egui::{
    Align2, Color32, Painter, Pos2, Rect, Response, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, pos2, vec2,
};
use glam::Vec2;

use self::{measuring::Measuring, navigation::Navigation, selecting::Selecting, transforming::Transforming};
use crate::{
    actions,
    design::*,
    language::{tr, translate},
    panels::Panel,
    session::{Context, Tool},
    state_machine::ApplicationStateMachine,
    tools::Lens,
};

const PANE_GAP: f32 = 2.0;

#[derive(Default)]
pub struct Viewport {
    navigation: Navigation,
    selecting: Selecting,
    transforming: Transforming,
    measuring: Measuring,
    linking: linking::Linking,
    building: building::Building,
    collider_handles: collider_handles::ColliderHandles,
    reshaping: reshaping::Reshaping,
    tiling: tiling::Tiling,
    screen: screen::Screen,
}

/// One pane in one frame.
pub struct Pane {
    index: usize,
    is_active: bool,
    rect: Rect,
    lens: Lens,
    response: Response,
    painter: Painter,
    modifiers: egui::Modifiers,
    /// From the pane's corner, even when it is outside.
    pointer: Option<Vec2>,
    /// Where the held button went down.
    press: Option<Vec2>,
}

/// What tools add to the picture.
#[derive(Default)]
pub struct Extras {
    lines: Vec<Line>,
    ghosts: Vec<Ghost>,
    hint: String,
}

impl Pane {
    fn new(ui: &mut Ui, cx: &mut Context<'_>, index: usize, rect: Rect) -> Pane {
        let response = ui.interact(rect, ui.id().with("pane"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Other, true, tr!("Pane {number}", number = index + 1))
        });
        let (modifiers, pointer, press) =
            ui.input(|input| (input.modifiers, input.pointer.latest_pos(), input.pointer.press_origin()));
        if response.contains_pointer()
            && press.is_none_or(|press| rect.contains(press))
            && !cx.workspace.has_open_step()
        {
            cx.view.active_pane = index;
        }
        let is_active = cx.view.active_pane == index;
        if is_active {
            cx.view.pane_rect = rect;
        }
        let within = |point: Pos2| Vec2::new(point.x - rect.left(), point.y - rect.top());
        let lens = Lens::new(view_of(cx, index), Vec2::new(rect.width(), rect.height()));
        let (painter, pointer, press) = (ui.painter_at(rect), pointer.map(within), press.map(within));
        Pane { index, is_active, rect, lens, response, painter, modifiers, pointer, press }
    }

    fn on_screen(&self, point: Vec2) -> Pos2 {
        self.rect.min + vec2(point.x, point.y)
    }

    /// The pointer, while it is over the pane.
    fn hover(&self) -> Option<Vec2> {
        self.pointer.filter(|_| self.response.contains_pointer())
    }
}

fn view_of(cx: &Context<'_>, pane: usize) -> View {
    let camera = cx.view.through.filter(|_| pane == 0).and_then(|id| cx.scene.find(id));
    camera
        .and_then(|camera| View::of_camera(cx.scene, camera))
        .unwrap_or_else(|| cx.view.scene.cameras[pane].view())
}

fn pane_rects(whole: Rect, count: usize) -> Vec<Rect> {
    let (left, right) = whole.split_left_right_at_x(whole.center().x.round());
    let (left, right) = (left.with_max_x(left.right() - PANE_GAP), right);
    let halves = |rect: Rect| {
        let (top, bottom) = rect.split_top_bottom_at_y(rect.center().y.round());
        (top.with_max_y(top.bottom() - PANE_GAP), bottom)
    };
    match count {
        2 => vec![left, right],
        4 => vec![halves(left).0, halves(right).0, halves(left).1, halves(right).1],
        _ => vec![whole],
    }
}

/// Paints a picture of the scene into `rect`, in the place of the painter's shape `slot`.
fn paint_scene(painter: &Painter, slot: egui::layers::ShapeIdx, rect: Rect, texture: egui::TextureId) {
    let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    painter.set(slot, egui::Shape::image(texture, rect, whole, Color32::WHITE));
}

fn pixels(painter: &Painter, rect: Rect) -> [u32; 2] {
    [rect.width(), rect.height()].map(|side| (side * painter.pixels_per_point()).round() as u32)
}

impl Panel for Viewport {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        ui.spacing_mut().item_spacing.y = 0.0;
        if cx.state != ApplicationStateMachine::Playing {
            self.screen.follow_selection(cx);
            toolbar::show(ui, cx, &mut self.screen);
        }
        game::bar(ui, cx);
        if cx.workspace.shown_scene().is_none() {
            let advice = tr!("Open a scene from the File menu, or make a new one.");
            return empty_state(ui, icons::MAP_TRIFOLD, cx.status.unopened.as_ref().unwrap_or(&advice));
        }
        let whole = ui.available_rect_before_wrap();
        if cx.state == ApplicationStateMachine::Playing {
            return game::show(ui, cx, whole);
        }
        if cx.view.shows_screen {
            return self.screen.show(ui, cx, whole);
        }
        cx.view.through.take_if(|id| {
            cx.scene.find(*id).is_none_or(|camera| View::of_camera(cx.scene, camera).is_none())
        });
        let rects = pane_rects(whole, cx.view.tools.panes);
        cx.view.active_pane = cx.view.active_pane.min(rects.len() - 1);
        ui.painter().rect_filled(whole, 0.0, tokens(ui).window);
        for (index, rect) in rects.into_iter().enumerate() {
            let mut ui = ui.new_child(UiBuilder::new().id_salt(index).max_rect(rect));
            ui.set_clip_rect(rect.intersect(ui.clip_rect()));
            let pane = Pane::new(&mut ui, cx, index, rect);
            self.show_pane(&mut ui, cx, pane);
        }
        if cx.state.is_running_game() {
            ui.painter().rect_stroke(whole, 0.0, (2.0, tokens(ui).warning), egui::StrokeKind::Inside);
        }
    }
}

impl Viewport {
    fn show_pane(&mut self, ui: &mut Ui, cx: &mut Context<'_>, mut pane: Pane) {
        let (picture, mut extras) = (pane.painter.add(egui::Shape::Noop), Extras::default());
        let was_transforming = self.transforming.is_under_way();
        if pane.is_active && cx.view.tool == Tool::Select {
            self.transforming.update(cx, &pane, &mut extras);
        }
        let is_transforming = was_transforming || self.transforming.is_under_way();
        if pane.is_active && !is_transforming {
            self.navigation.update(cx, &mut pane, &mut extras);
        }
        flat::show(cx, &pane);
        linking::show(cx, &pane);
        let markers = markers::show(cx, &pane);
        let is_free = pane.is_active && !is_transforming && !self.navigation.is_under_way();
        let has_menu = is_free && cx.view.tool == Tool::Select;
        if is_free && !placing::update(cx, &pane, &mut extras) {
            match cx.view.tool {
                Tool::Measure => self.measuring.update(cx, &pane, &mut extras),
                Tool::Build(tool) => {
                    if self.building.update(tool, cx, &pane, &mut extras) {
                        self.selecting.update(cx, &pane, &markers);
                    }
                }
                Tool::Link => {
                    if self.linking.update(cx, &pane, &markers, &mut extras) {
                        self.selecting.update(cx, &pane, &markers);
                    }
                }
                Tool::Tiles => self.tiling.update(cx, &pane, &mut extras),
                Tool::Select => {
                    if !self.reshaping.update(cx, &pane, &mut extras) {
                        self.selecting.update(cx, &pane, &markers);
                    }
                }
                Tool::Collider => {
                    if !self.collider_handles.update(cx, &pane, &mut extras) {
                        self.selecting.update(cx, &pane, &markers);
                    }
                }
                _ => self.selecting.update(cx, &pane, &markers),
            }
        }
        self.measuring.show(cx, &pane, &mut extras);
        self.building.show(cx, &pane, &mut extras);
        self.collider_handles.show(cx, &pane);
        self.reshaping.show(cx, &pane);
        self.transforming.show(cx, &pane, &mut extras);
        context_menu(cx, &pane, has_menu);

        outlines::add_all(cx, &mut extras.lines);
        look::add_removed(cx, &mut extras.ghosts);
        paint_scene(&pane.painter, picture, pane.rect, look::draw(cx, &pane, ui.id(), &extras));
        if !cx.view.is_flat(pane.index) {
            view_cube::show(ui, cx, &pane);
        }
        if pane.is_active {
            statistics::show(ui, cx, &pane.painter, pane.rect);
        }
        if pane.index == 0 {
            camera_previews::show(ui, cx, &pane);
        }
        paint_chip(
            &pane.painter,
            pane.rect.left_top() + vec2(PAD, PAD),
            Align2::LEFT_TOP,
            &pane_title(cx, &pane),
        );
        if !extras.hint.is_empty() {
            paint_chip(
                &pane.painter,
                pane.rect.center_bottom() - vec2(0.0, PAD),
                Align2::CENTER_BOTTOM,
                &extras.hint,
            );
        }
    }
}

fn context_menu(cx: &mut Context<'_>, pane: &Pane, can_open: bool) {
    let is_asked = can_open && pane.response.secondary_clicked();
    if let Some(pointer) = pane.pointer.filter(|_| is_asked) {
        cx.view.menu_surface = Some(aiming::ground(cx, &pane.lens, pointer));
        selecting::select_for_menu(cx, pane, pointer);
    }
    let command = match is_asked {
        true => Some(egui::SetOpenCommand::Bool(true)),
        false => pane.response.clicked().then_some(egui::SetOpenCommand::Bool(false)),
    };
    let menu = egui::Popup::context_menu(&pane.response)
        .open_memory(command)
        .show(|ui| actions::object_menu(ui, cx));
    if menu.is_none() && pane.is_active {
        cx.view.menu_surface = None;
    }
}

fn pane_title(cx: &Context<'_>, pane: &Pane) -> String {
    let through = cx.view.through.filter(|_| pane.index == 0).and_then(|id| cx.scene.find(id));
    let camera = &cx.view.scene.cameras[pane.index];
    match (through, camera.side()) {
        (Some(object), _) => tr!("Through {name}", name = cx.scene.name(object)),
        _ if cx.view.is_flat(pane.index) => "2D".into(),
        _ if !camera.is_orthographic => tr!("Perspective"),
        (_, Some(side)) => translate(side.title()),
        (_, None) => tr!("Orthographic"),
    }
}
