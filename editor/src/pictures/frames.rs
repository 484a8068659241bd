//! Frames of sheets, painted as part of the interface.

use std::sync::{Arc, Weak};

use diorama_tiles::{Frame, Picture};
use egui::{
    Color32, ColorImage, Id, Mesh, Painter, Pos2, Rect, TextureHandle, TextureId, TextureOptions,
    epaint::Vertex,
};
use glam::Vec2;
use image::{RgbaImage, imageops};

type Textures = Vec<(Weak<RgbaImage>, TextureHandle)>;

fn texture(egui: &egui::Context, picture: &Picture) -> TextureId {
    let id = Id::new("textures of sheets");
    let known = egui.data_mut(|data| {
        let all = data.get_temp_mut_or_default::<Textures>(id);
        all.retain(|(pixels, _)| pixels.strong_count() > 0);
        all.iter()
            .find(|(pixels, _)| pixels.as_ptr() == Arc::as_ptr(&picture.pixels))
            .map(|(_, handle)| handle.id())
    });
    known.unwrap_or_else(|| {
        let size = picture.size().min(glam::UVec2::splat(egui.input(|input| input.max_texture_side) as u32));
        let smaller = (size != picture.size()).then(|| imageops::thumbnail(&*picture.pixels, size.x, size.y));
        let image = ColorImage::from_rgba_unmultiplied(
            [size.x as usize, size.y as usize],
            smaller.as_ref().unwrap_or(&picture.pixels),
        );
        let options = TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
        let handle = egui.load_texture("sheet", image, options);
        let texture = handle.id();
        egui.data_mut(|data| {
            data.get_temp_mut_or_default::<Textures>(id).push((Arc::downgrade(&picture.pixels), handle))
        });
        texture
    })
}

/// `place` says where each of the frame's pixels goes, if anywhere.
pub fn paint_frame(painter: &Painter, frame: &Frame<'_>, opacity: f32, place: impl Fn(Vec2) -> Option<Pos2>) {
    let vertex = |corner: Vec2| {
        let uv = (corner / frame.picture.size().as_vec2()).to_array().into();
        Some(Vertex {
            pos: place(corner - frame.source.min + frame.inset)?,
            uv,
            color: Color32::WHITE.gamma_multiply(opacity),
        })
    };
    if let Some(vertices) = frame.source.corners().into_iter().map(vertex).collect() {
        painter.add(Mesh {
            indices: vec![0, 1, 2, 0, 2, 3],
            vertices,
            texture_id: texture(painter.ctx(), frame.picture),
        });
    }
}

/// As large as fits, in the middle. Gives the room that it takes.
pub fn paint_fitted(painter: &Painter, frame: &Frame<'_>, room: Rect) -> Rect {
    let size = egui::Vec2::from(frame.size.to_array());
    let scale = (room.size() / size).min_elem();
    let rect = Rect::from_center_size(room.center(), size * scale);
    paint_frame(painter, frame, 1.0, |pixel| Some(rect.min + egui::Vec2::from((pixel * scale).to_array())));
    rect
}
