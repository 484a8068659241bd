//! The scene's tree. It builds only the rows in view.

mod dropping;
mod rows;
mod search;

use diorama_scene::{Handle, ObjectId};
use diorama_workspace::{commands::object, problems::object_problems};
use egui::{DragAndDrop, Rect, Ui, UiBuilder};

use self::{
    dropping::Target,
    rows::{Row, Rows},
};
use super::Panel;
use crate::{
    actions,
    design::*,
    kinds::{DraggedObjects, object_icon},
    language::tr,
    session::{Context, Errand},
};

#[derive(Default)]
pub struct Outliner {
    rows: Rows,
    search: String,
    followed_selection: u64,
    /// Where a Shift-click's range starts.
    anchor: Option<Handle>,
    /// With whether its field has been given the keyboard.
    renaming: Option<(ObjectId, bool)>,
}

impl Panel for Outliner {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        self.toolbar(ui);
        let key = list_keys(ui, &tr!("Objects"));
        let reveal = self.catch_up(cx);
        key.into_iter().for_each(|key| self.press(cx, key));

        let whole = ui.available_rect_before_wrap();
        let background = backdrop(ui, &tr!("Deselect"));
        if background.clicked() {
            cx.select([]);
        }
        background.context_menu(|ui| actions::object_menu(ui, cx));
        let (listed, removed) = (self.rows.rows.len(), cx.comparison.map_or(0, |it| it.removed.len()));
        let mut target = Target { parent: None, before: None, mark: whole.shrink(1.0) };
        if listed + removed == 0 {
            let advice = if cx.scene.is_empty() {
                tr!("Drag a model in from Assets, or use the Add menu.")
            } else if self.rows.search.is_some() {
                tr!("Searching…")
            } else {
                tr!("No object matches.")
            };
            empty_state(ui, icons::TREE_VIEW, &advice);
        }
        virtual_rows(ui, listed + removed, reveal, |ui, range| {
            for index in range {
                match self.rows.rows.get(index) {
                    Some(&row) => self.row(ui, cx, row, &mut target),
                    None => removed_row(ui, cx, index - listed),
                }
            }
            dropping::scroll_at_edges(ui);
        });
        if ui.rect_contains_pointer(whole) {
            dropping::offer(ui, cx, target);
        }
    }
}

impl Outliner {
    fn toolbar(&mut self, ui: &mut Ui) {
        toolbar(ui, |ui| {
            from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                let buttons = [
                    (icons::ARROWS_IN_LINE_VERTICAL, tr!("Collapse all"), false),
                    (icons::ARROWS_OUT_LINE_VERTICAL, tr!("Expand all"), true),
                ];
                for (icon, name, is_open) in buttons {
                    if icon_button(ui, icon, &name, false).clicked() {
                        self.rows.set_all_open(is_open);
                    }
                }
                search_field(ui, &tr!("Search objects"), &mut self.search).on_hover_text(tr!(
                    "By name, tag or component. tag:enemy and has:light ask for one of them."
                ));
            });
        });
    }

    /// Follows the scene and the selection. Gives the row to scroll to.
    fn catch_up(&mut self, cx: &mut Context<'_>) -> Option<usize> {
        let (scene, view) = (cx.scene, &mut *cx.view);
        let mut is_new = std::mem::replace(&mut self.followed_selection, view.selection.revision())
            != view.selection.revision();
        if let Some(Errand::Rename(id)) = view.errand.take_if(|errand| matches!(errand, Errand::Rename(_))) {
            (self.renaming, is_new) = (Some((id, false)), true);
        }
        let active = view.selection.active().filter(|_| is_new);
        active
            .into_iter()
            .flat_map(|it| scene.ancestors(it))
            .for_each(|it| self.rows.set_open(scene.id(it), true));
        let search = self.search.trim();
        self.rows.update(
            scene,
            if search.is_empty() { view.tree_revision } else { view.label_revision },
            search,
        );
        self.rows.search.iter().for_each(|_| cx.egui.request_repaint());
        self.rows.position(active?)
    }

    fn press(&mut self, cx: &mut Context<'_>, key: ListKey) {
        let (scene, active) = (cx.scene, cx.view.selection.active());
        let is_open =
            |object: Handle| scene.child_count(Some(object)) > 0 && self.rows.is_open(scene.id(object));
        match (key, active) {
            (ListKey::Enter, Some(_)) => actions::named("rename").run(cx),
            (ListKey::Left, Some(object)) if is_open(object) => self.rows.set_open(scene.id(object), false),
            (ListKey::Left, Some(object)) => cx.select([scene.parent(object).unwrap_or(object)]),
            (ListKey::Right, Some(object)) => self.rows.set_open(scene.id(object), true),
            _ => {
                let row =
                    key.step(active.and_then(|object| self.rows.position(object)), self.rows.rows.len());
                row.into_iter().for_each(|row| self.click(cx, self.rows.rows[row].object));
            }
        }
        cx.egui.request_repaint();
    }

    fn click(&mut self, cx: &mut Context<'_>, object: Handle) {
        let modifiers = cx.egui.input(|input| input.modifiers);
        let anchor = self.anchor.filter(|&it| cx.view.selection.contains(it)).or(cx.view.selection.active());
        let ends = anchor
            .filter(|_| modifiers.shift)
            .and_then(|it| self.rows.position(it).zip(self.rows.position(object)));
        if let Some((from, to)) = ends {
            let mut range: Vec<Handle> =
                self.rows.rows[from.min(to)..=from.max(to)].iter().map(|row| row.object).collect();
            if to < from {
                range.reverse();
            }
            self.anchor = anchor;
            return cx.select(range);
        }
        self.anchor = Some(object);
        if modifiers.command { cx.view.selection.toggle(cx.scene, object) } else { cx.select([object]) }
    }

    fn row(&mut self, ui: &mut Ui, cx: &mut Context<'_>, Row { object, depth }: Row, target: &mut Target) {
        let (scene, tokens, id) = (cx.scene, tokens(ui), cx.scene.id(object));
        let is_flat = !self.search.trim().is_empty();
        let is_open = (scene.child_count(Some(object)) > 0 && !is_flat).then(|| self.rows.is_open(id));
        let (is_hidden, is_locked) = (cx.view.scene.hidden.contains(&id), cx.view.scene.locked.contains(&id));
        let problem = first_problem(cx, object);
        let names = [
            if is_hidden { tr!("Show") } else { tr!("Hide") },
            if is_locked { tr!("Unlock") } else { tr!("Lock") },
        ];
        let mut buttons = vec![
            RowButton {
                icon: if is_hidden { icons::EYE_SLASH } else { icons::EYE },
                name: &names[0],
                lit: is_hidden.then_some(tokens.text_soft),
            },
            RowButton {
                icon: if is_locked { icons::LOCK_SIMPLE } else { icons::LOCK_SIMPLE_OPEN },
                name: &names[1],
                lit: is_locked.then_some(tokens.text_soft),
            },
        ];
        buttons.extend(problem.as_ref().map(|problem| {
            let (icon, color) = tokens.of_level(problem.level);
            RowButton { icon, name: &problem.message, lit: Some(color) }
        }));
        let change = cx.comparison.and_then(|it| it.changes.get(&id)).map(|&change| tokens.of_change(change));
        let is_linked = scene.link(object).is_some() || scene.origin(object).is_some();
        let is_faint = cx.view.concealed.contains(&object) || !scene.is_enabled(object);
        let row = ListRow {
            text: scene.name(object),
            icon: change.map_or_else(|| object_icon(scene, object), |(icon, _)| icon),
            icon_color: change.map(|(_, color)| color).or(is_linked.then_some(tokens.accent)),
            text_color: is_faint.then_some(tokens.text_faint).or(change.map(|(_, color)| color)),
            detail: scene.tag(object),
            branch: (!is_flat).then_some((depth as usize, is_open)),
            is_selected: cx.view.selection.contains(object),
            is_draggable: true,
            buttons: &buttons,
        };
        let row = row.show(ui, id);

        if row.is_toggled {
            let whole_branch = if ui.input(|input| input.modifiers.alt) { usize::MAX } else { 1 };
            scene
                .subtree(object)
                .take(whole_branch)
                .for_each(|it| self.rows.set_open(scene.id(it), is_open != Some(true)));
        }
        if let Some(index @ (0 | 1)) = row.pressed {
            let set = if index == 0 { &mut cx.view.scene.hidden } else { &mut cx.view.scene.locked };
            if !set.remove(&id) {
                set.insert(id);
            }
            cx.view.conceal(scene);
        } else if row.response.clicked() || row.pressed.is_some() {
            self.click(cx, object);
        }
        self.respond(ui, cx, object, &row.response);
        if let Some(pointer) = ui.pointer_hover_pos().filter(|_| row.response.contains_pointer()) {
            *target = Target::of_row(cx, object, is_open == Some(true), row.response.rect, pointer.y);
        }
        self.rename(ui, cx, object, row.text_rect.with_max_x(row.response.rect.right() - GAP));
    }

    fn respond(&mut self, ui: &Ui, cx: &mut Context<'_>, object: Handle, row: &egui::Response) {
        let is_selected = cx.view.selection.contains(object);
        if row.double_clicked() {
            actions::named("frame").run(cx);
        }
        if row.secondary_clicked() && !is_selected {
            cx.select([object]);
        }
        row.context_menu(|ui| actions::object_menu(ui, cx));
        // A drag leaves the selection alone, so that the inspector stays put to be dropped on.
        if row.drag_started_by(egui::PointerButton::Primary) {
            let mut objects = if is_selected { cx.view.selection.handles().to_vec() } else { vec![object] };
            objects.sort_by(|&a, &b| cx.scene.cmp_tree_order(a, b));
            DragAndDrop::set_payload(
                ui,
                DraggedObjects(objects.into_iter().map(|it| cx.scene.id(it)).collect()),
            );
        }
    }

    fn rename(&mut self, ui: &mut Ui, cx: &mut Context<'_>, object: Handle, rect: Rect) {
        let Some((id, has_begun)) = self.renaming.filter(|(id, _)| *id == cx.scene.id(object)) else {
            return;
        };
        let mut ui = ui.new_child(
            UiBuilder::new().id(egui::Id::new("renaming")).max_rect(rect.with_min_x(rect.left() - 6.0)),
        );
        let (is_open, name) = rename_field(&mut ui, &tr!("New name"), cx.scene.name(object), has_begun);
        self.renaming = is_open.then_some((id, true));
        if name.is_some() {
            cx.run(object::Set { object: id.into(), name, tag: None, active: None });
        }
    }
}

/// Finding problems reads models, which must not hold a frame up while they load.
pub fn problems(cx: &Context<'_>, object: Handle) -> Vec<diorama_workspace::problems::Problem> {
    let assets = cx.workspace.assets();
    let model = cx.scene.get::<diorama_components::Model>(object);
    let is_ready = model.is_none_or(|model| assets.try_model(model.source.as_str()).is_some());
    if is_ready { object_problems(cx.scene, object, cx.files, assets) } else { Vec::new() }
}

fn first_problem(cx: &Context<'_>, object: Handle) -> Option<diorama_workspace::problems::Problem> {
    problems(cx, object).into_iter().max_by_key(|problem| problem.level)
}

fn removed_row(ui: &mut Ui, cx: &mut Context<'_>, index: usize) {
    let Some((comparison, id)) = cx.comparison.map(|it| (it, it.removed[index])) else { return };
    let (text, name) =
        (comparison.old.find(id).map_or("", |object| comparison.old.name(object)), tr!("Bring back"));
    let (icon, color) = tokens(ui).of_change(diorama_merge::Change::Removed);
    let buttons = [RowButton { icon: icons::ARROW_COUNTER_CLOCKWISE, name: &name, lit: None }];
    let row = ListRow {
        text,
        icon,
        icon_color: Some(color),
        text_color: Some(color),
        branch: Some((0, None)),
        buttons: &buttons,
        ..Default::default()
    };
    if row.show(ui, (id, "removed")).pressed.is_some() {
        let from = comparison.version.clone();
        cx.run(diorama_workspace::commands::compare::Restore { object: id.into(), field: None, from });
    }
}
