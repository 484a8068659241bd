//! One recent project: its picture, name and place.

use std::path::PathBuf;

use diorama_project::Project;
use egui::{
    Align, Align2, ColorImage, CornerRadius, Image, Rect, Sense, StrokeKind, TextureHandle, Ui, UiBuilder,
    Vec2, WidgetInfo, WidgetType, vec2,
};

use crate::{design::*, language::tr, pictures::cover_file};

pub const CARD_SIZE: Vec2 = vec2(224.0, 180.0);
const COVER_HEIGHT: f32 = 126.0;

pub enum Wish {
    Open,
    Rename,
    Forget,
    Trash,
}

pub struct Card {
    pub root: PathBuf,
    pub name: String,
    /// Whether the folder is still a project.
    is_found: bool,
    pixels: Option<ColorImage>,
    cover: Option<TextureHandle>,
}

impl Card {
    pub fn read(root: PathBuf) -> Card {
        let project = Project::open(&root).ok().filter(|project| project.root() == root);
        let image = project
            .as_ref()
            .and_then(|project| image::open(cover_file(project)).ok())
            .map(|it| it.into_rgba8());
        let pixels = image
            .map(|it| ColorImage::from_rgba_unmultiplied([it.width() as usize, it.height() as usize], &it));
        let folder_name = || root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let name = project.as_ref().map_or_else(folder_name, |project| project.settings.name.clone());
        Card { name, is_found: project.is_some(), root, pixels, cover: None }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Wish> {
        if let Some(pixels) = self.pixels.take() {
            self.cover = Some(ui.load_texture(&self.name, pixels, egui::TextureOptions::LINEAR));
        }
        let (rect, response) = ui.allocate_exact_size(CARD_SIZE, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &self.name));
        self.paint(ui, rect, response.contains_pointer() || response.has_focus());

        let mut wish = response.clicked().then_some(Wish::Open);
        let mut menu = |ui: &mut Ui| {
            let items = [
                (icons::PENCIL_SIMPLE, tr!("Rename…"), Wish::Rename, self.is_found),
                (icons::X, tr!("Remove from the list"), Wish::Forget, true),
                (icons::TRASH, tr!("Move to the trash…"), Wish::Trash, self.is_found),
            ];
            for (icon, title, item, _) in items.into_iter().filter(|(.., is_offered)| *is_offered) {
                wish = MenuItem::new(icon, &title).show(ui).then_some(item).or(wish.take());
            }
        };
        response.context_menu(&mut menu);
        let corner =
            Rect::from_min_size(rect.right_top() + vec2(-ROW - GAP, COVER_HEIGHT + GAP), vec2(ROW, ROW));
        let mut corner = ui.new_child(UiBuilder::new().id_salt(&self.root).max_rect(corner));
        icon_menu(&mut corner, icons::DOTS_THREE, &tr!("{name} menu", name = &self.name), menu);
        wish
    }

    fn paint(&self, ui: &Ui, rect: Rect, is_lit: bool) {
        let (tokens, painter) = (tokens(ui), ui.painter());
        let (cover, words) = rect.split_top_bottom_at_y(rect.top() + COVER_HEIGHT);
        let top = CornerRadius { nw: 8, ne: 8, sw: 0, se: 0 };
        painter.rect_filled(rect, PAD, tokens.raised);
        painter.rect_filled(cover, top, tokens.panel);
        match &self.cover {
            Some(texture) => Image::new(texture).corner_radius(top).paint_at(ui, cover),
            None => {
                let icon = if self.is_found { icons::CUBE_FOCUS } else { icons::WARNING };
                painter.text(cover.center(), Align2::CENTER_CENTER, icon, icon_font(36.0), tokens.text_faint);
            }
        }
        painter.rect_stroke(
            rect,
            PAD,
            (1.0, if is_lit { tokens.accent } else { tokens.border }),
            StrokeKind::Inside,
        );
        let (name, place) = words.shrink2(vec2(PAD + 2.0, PAD - 1.0)).split_top_bottom_at_fraction(0.5);
        paint_truncated(
            painter,
            name.with_max_x(name.right() - ROW),
            Align::Min,
            &self.name,
            strong_font(),
            tokens.text,
        );
        paint_truncated(
            painter,
            place,
            Align::Min,
            &self.root.to_string_lossy(),
            small_font(),
            tokens.text_faint,
        );
    }
}
