//! How the user is looking at the project. None of it is part of a scene, or undone.

use std::collections::{BTreeMap, BTreeSet};

use diorama_components::{Camera, Light, Model};
use diorama_render::View;
use diorama_scene::{ChangeCursor, ChangeKind, Handle, ObjectId, Scene};
use glam::{Vec2, Vec3};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::selection::Selection;
use crate::tools::{Lens, Mode, OrbitCamera, Side, Snapping, Surface};

/// Which objects an overlay is drawn for.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Off,
    Selected,
    All,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolSettings {
    pub gizmo: Option<Mode>,
    /// With no gizmo, the selection has a rectangle to hold it by.
    pub shows_rectangle: bool,
    pub is_local: bool,
    /// About the middle of the selection's bounds, rather than the active object's origin.
    pub is_centered: bool,
    pub snapping: Snapping,
    pub snaps_to_vertices: bool,
    pub is_unlit: bool,
    pub is_wireframe: bool,
    pub shows_grid: bool,
    pub shows_guides: bool,
    pub shows_markers: bool,
    pub shows_statistics: bool,
    pub previews_selected_camera: bool,
    pub light_ranges: Scope,
    pub camera_frames: Scope,
    pub colliders: Scope,
    pub links: Scope,
    /// What plays its animation and particles while no game runs.
    pub motion: Scope,
    pub panes: usize,
    pub building: crate::tools::building::BuildOptions,
}

impl Default for ToolSettings {
    fn default() -> Self {
        ToolSettings {
            gizmo: Some(Mode::Move),
            shows_rectangle: false,
            is_local: false,
            is_centered: false,
            snapping: Snapping::default(),
            snaps_to_vertices: false,
            is_unlit: false,
            is_wireframe: false,
            shows_grid: true,
            shows_guides: true,
            shows_markers: true,
            shows_statistics: false,
            previews_selected_camera: true,
            light_ranges: Scope::Selected,
            camera_frames: Scope::Selected,
            colliders: Scope::Selected,
            links: Scope::All,
            motion: Scope::Selected,
            panes: 1,
            building: Default::default(),
        }
    }
}

/// What is remembered for each scene.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct SceneView {
    /// One for each pane.
    pub cameras: [OrbitCamera; 4],
    /// Whether a pane that faces the front is the 2D view.
    pub is_flat: bool,
    pub bookmarks: [Option<OrbitCamera>; 4],
    pub hidden: BTreeSet<ObjectId>,
    /// What isolating hid.
    pub isolated_out: BTreeSet<ObjectId>,
    pub locked: BTreeSet<ObjectId>,
    pub without_overlays: BTreeSet<ObjectId>,
    pub pinned_cameras: BTreeSet<ObjectId>,
}

impl Default for SceneView {
    fn default() -> Self {
        let camera = OrbitCamera::default();
        SceneView {
            cameras: [
                camera,
                camera.facing(Side::Top),
                camera.facing(Side::Front),
                camera.facing(Side::Right),
            ],
            is_flat: false,
            bookmarks: [None; 4],
            hidden: BTreeSet::new(),
            isolated_out: BTreeSet::new(),
            locked: BTreeSet::new(),
            without_overlays: BTreeSet::new(),
            pinned_cameras: BTreeSet::new(),
        }
    }
}

/// What a click in the viewport does.
#[derive(Clone, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    Measure,
    Link,
    /// Sizes and moves the selected object's collider.
    Collider,
    Build(crate::tools::building::BuildTool),
    Tiles,
    /// Places this asset.
    Stamp(String),
}

/// Something that one panel is asked to do when it is next drawn.
#[derive(Clone, PartialEq)]
pub enum Errand {
    Transform(Mode),
    Rename(ObjectId),
    ShowAsset(String),
    ShowSettings(usize),
    FocusTerminal,
}

pub struct ViewState {
    pub selection: Selection,
    pub tools: ToolSettings,
    pub tool: Tool,
    pub tiles: crate::tools::tile_brush::TileBrush,
    pub edited_sheet: Option<diorama_scene::AssetRef>,
    pub edited_machine: Option<String>,
    pub edited_profile: Option<String>,
    pub previewed_page: Option<String>,
    pub playhead: Option<super::Playhead>,
    /// Whether changes to fields become keys.
    pub is_recording: bool,
    pub scene: SceneView,
    pub errand: Option<Errand>,
    /// Whether the viewport shows the game's screen in place of its panes.
    pub shows_screen: bool,
    pub active_pane: usize,
    pub pane_rect: egui::Rect,
    /// The scene's camera that the first pane looks through.
    pub through: Option<ObjectId>,
    /// Where the viewport's context menu was opened, for what it adds.
    pub menu_surface: Option<Surface>,
    /// How far what is being placed is turned.
    pub placing_degrees: f64,
    /// The project's folder that the assets panel shows, and imports go to.
    pub asset_folder: String,
    /// The file that it shows the details of.
    pub inspected_asset: Option<String>,
    /// The latest copies, and where the middle of their originals was.
    pub last_duplicate: Option<(Vec<ObjectId>, Vec3)>,
    /// The face of a brush that the inspector shows.
    pub face: Option<(ObjectId, String)>,
    pub is_navigation_stale: bool,
    pub is_paused: bool,
    pub game: super::GameView,
    /// Set each frame by whatever keeps a preview open with no button held.
    pub holds_step: bool,
    /// Set each frame by a tool that reads keys itself.
    pub holds_keyboard: bool,
    /// The drag that is still held has been cancelled.
    pub is_drag_cancelled: bool,
    /// Changes when objects come, go or move in the tree.
    pub tree_revision: u64,
    /// Also changes with names, tags and which components objects have.
    pub label_revision: u64,
    /// Changes with `concealed`.
    pub visibility_revision: u64,
    /// The hidden objects and their descendants.
    pub concealed: FxHashSet<Handle>,
    /// The objects that have no model to be seen by, and all lights and cameras.
    pub marked: FxHashSet<Handle>,
    path: String,
    cursor: ChangeCursor,
    other_scenes: BTreeMap<String, SceneView>,
}

impl ViewState {
    pub fn new(tools: ToolSettings, scenes: BTreeMap<String, SceneView>) -> ViewState {
        ViewState {
            selection: Selection::default(),
            tools,
            tool: Tool::Select,
            tiles: Default::default(),
            edited_sheet: None,
            edited_machine: None,
            edited_profile: None,
            previewed_page: None,
            playhead: None,
            is_recording: false,
            scene: SceneView::default(),
            errand: None,
            shows_screen: false,
            active_pane: 0,
            pane_rect: egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(960.0, 540.0)),
            through: None,
            menu_surface: None,
            placing_degrees: 0.0,
            asset_folder: "assets".into(),
            inspected_asset: None,
            last_duplicate: None,
            face: None,
            is_navigation_stale: false,
            is_paused: false,
            game: super::GameView::default(),
            holds_step: false,
            holds_keyboard: false,
            is_drag_cancelled: false,
            tree_revision: 0,
            label_revision: 0,
            visibility_revision: 0,
            concealed: FxHashSet::default(),
            marked: FxHashSet::default(),
            path: String::new(),
            cursor: ChangeCursor::default(),
            other_scenes: scenes,
        }
    }

    /// The active pane's.
    pub fn camera(&mut self) -> &mut OrbitCamera {
        self.through.take_if(|_| self.active_pane == 0);
        &mut self.scene.cameras[self.active_pane]
    }

    pub fn editor_view(&self) -> View {
        self.scene.cameras[self.active_pane].view()
    }

    /// The active pane's.
    pub fn lens(&self) -> Lens {
        Lens::new(self.editor_view(), Vec2::new(self.pane_rect.width(), self.pane_rect.height()))
    }

    pub fn is_locked(&self, scene: &Scene, object: Handle) -> bool {
        let locked = &self.scene.locked;
        !locked.is_empty() && scene.ancestors(object).chain([object]).any(|it| locked.contains(&scene.id(it)))
    }

    /// Whether the viewport may select it.
    pub fn can_pick(&self, scene: &Scene, object: Handle) -> bool {
        !self.concealed.contains(&object) && !self.is_locked(scene, object)
    }

    pub fn shows_overlays_of(&self, scene: &Scene, object: Handle) -> bool {
        !self.concealed.contains(&object) && !self.scene.without_overlays.contains(&scene.id(object))
    }

    /// After a change to what is hidden or isolated.
    pub fn conceal(&mut self, scene: &Scene) {
        let roots = self.scene.hidden.iter().chain(&self.scene.isolated_out).filter_map(|&id| scene.find(id));
        let concealed: FxHashSet<Handle> = roots.flat_map(|root| scene.subtree(root)).collect();
        if concealed != self.concealed {
            self.concealed = concealed;
            self.visibility_revision += 1;
        }
    }

    pub(super) fn all_scenes(&self) -> BTreeMap<String, SceneView> {
        let mut scenes = self.other_scenes.clone();
        scenes.extend((!self.path.is_empty()).then(|| (self.path.clone(), self.scene.clone())));
        scenes
    }

    pub(super) fn follow_moves(&mut self, moves: &diorama_files::Moves) {
        let open = [
            &mut self.edited_machine,
            &mut self.edited_profile,
            &mut self.previewed_page,
            &mut self.inspected_asset,
        ];
        let stamp = if let Tool::Stamp(path) = &mut self.tool { Some(path) } else { None };
        for path in open.into_iter().flatten().chain(stamp).chain([&mut self.path, &mut self.asset_folder]) {
            *path = moves.after(path);
        }
        for sheet in self.edited_sheet.iter_mut().chain(&mut self.tiles.sheet).chain(&mut self.tiles.tilesets)
        {
            *sheet = moves.after(sheet.as_str()).as_str().into();
        }
        let scenes = std::mem::take(&mut self.other_scenes).into_iter();
        self.other_scenes = scenes.map(|(path, view)| (moves.after(&path), view)).collect();
    }

    /// Catches up with the scene that is shown, at the cost of what has changed in it.
    pub(super) fn follow(&mut self, path: &str, scene: &Scene) {
        (self.holds_step, self.holds_keyboard) = (false, false);
        if path != self.path {
            self.other_scenes = self.all_scenes();
            let is_new = !self.other_scenes.contains_key(path);
            self.scene = self.other_scenes.remove(path).unwrap_or_default();
            if is_new {
                self.suit(scene);
            }
            (self.path, self.through, self.last_duplicate) = (path.to_owned(), None, None);
            self.selection.set_ids(scene, Vec::new());
        }
        let needs_marker = |object: Handle| {
            scene.is_alive(object)
                && !crate::kinds::is_drawn_flat(scene, object)
                && (scene.get::<Model>(object).is_none() && !crate::kinds::shows_a_shape(scene, object)
                    || scene.get::<Light>(object).is_some()
                    || scene.get::<Camera>(object).is_some())
        };
        let changes = scene.changes_since(std::mem::replace(&mut self.cursor, scene.cursor()));
        let mut is_rearranged = changes.is_none();
        if changes.is_none() {
            self.marked = scene.handles().filter(|&object| needs_marker(object)).collect();
        }
        for change in changes.unwrap_or_default() {
            match change.kind {
                // A brush that becomes a cutter is no longer drawn.
                ChangeKind::ComponentChanged(_)
                    if needs_marker(change.handle) != self.marked.contains(&change.handle) => {}
                ChangeKind::Placed
                | ChangeKind::Toggled
                | ChangeKind::Bulk
                | ChangeKind::ComponentChanged(_) => continue,
                ChangeKind::Created | ChangeKind::Deleted | ChangeKind::Moved => is_rearranged = true,
                _ => {}
            }
            self.label_revision += 1;
            match needs_marker(change.handle) {
                true => self.marked.insert(change.handle),
                false => self.marked.remove(&change.handle),
            };
        }
        if is_rearranged {
            self.tree_revision += 1;
            self.label_revision += 1;
            self.selection.refresh(scene);
            self.conceal(scene);
        }
    }
}
