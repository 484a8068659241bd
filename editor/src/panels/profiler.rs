//! Where the time of the latest frames went on the interface's thread.

use std::time::Duration;

use diorama_diagnostics::profile::Span;
use egui::{Rect, Sense, Ui, vec2};

use super::Panel;
use crate::{
    design::*,
    language::{tr, translate},
    session::{Context, KEPT_FRAMES},
};

const GRAPH_HEIGHT: f32 = 56.0;
/// One frame at 60 a second.
const BUDGET: Duration = Duration::from_micros(16_667);

#[derive(Default)]
pub struct Profiler {
    /// The frames as they were when one was clicked, and which that was.
    held: Option<(Vec<Vec<Span>>, usize)>,
}

/// One scope over some frames.
struct Line<'a> {
    path: &'a [&'static str],
    total: Duration,
    longest: Duration,
}

fn length_of(frame: &[Span]) -> Duration {
    frame.first().map_or(Duration::ZERO, |whole| whole.time)
}

fn millis(time: Duration) -> String {
    format!("{:.2} ms", time.as_secs_f64() * 1e3)
}

/// Each scope comes under the one around it, the costliest first.
fn lines_of(frames: &[Vec<Span>]) -> Vec<Line<'_>> {
    let mut by_path = std::collections::BTreeMap::<&[&str], Line<'_>>::new();
    for Span { path, time } in frames.iter().flatten() {
        let line = by_path.entry(path).or_insert(Line { path, total: Duration::ZERO, longest: *time });
        (line.total, line.longest) = (line.total + *time, line.longest.max(*time));
    }
    let totals: std::collections::BTreeMap<_, _> =
        by_path.iter().map(|(path, line)| (*path, line.total)).collect();
    let mut lines: Vec<_> = by_path.into_values().collect();
    lines.sort_by_cached_key(|line| {
        let rank =
            |depth: usize| (std::cmp::Reverse(totals.get(&line.path[..=depth]).copied()), line.path[depth]);
        (0..line.path.len()).map(rank).collect::<Vec<_>>()
    });
    lines
}

/// A bar for each frame, the latest at the right. Gives the one that was clicked.
fn graph(ui: &mut Ui, frames: &[Vec<Span>], chosen: Option<usize>) -> Option<usize> {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), GRAPH_HEIGHT), Sense::click());
    name_control(&response, &tr!("Frames"));
    let (tokens, width) = (tokens(ui), rect.width() / KEPT_FRAMES as f32);
    let tallest = frames.iter().map(|it| length_of(it)).fold(BUDGET * 5 / 4, Duration::max);
    let y_of = |time: Duration| rect.bottom() - rect.height() * time.div_duration_f32(tallest);
    let left = rect.right() - width * frames.len() as f32;
    let pointed = response.hover_pos().filter(|it| it.x >= left).map(|it| ((it.x - left) / width) as usize);
    ui.painter().rect_filled(rect, 0.0, tokens.field);
    for (index, frame) in frames.iter().enumerate() {
        let (x, time) = (left + width * index as f32, length_of(frame));
        let usual = if time > BUDGET { tokens.warning } else { tokens.accent };
        let color = if [chosen, pointed].contains(&Some(index)) { tokens.text } else { usual };
        let bar = Rect::from_x_y_ranges(x..=x + (width - 1.0).max(1.0), y_of(time)..=rect.bottom());
        ui.painter().rect_filled(bar, 0.0, color);
    }
    ui.painter().hline(rect.x_range(), y_of(BUDGET), (1.0, tokens.text_faint));
    pointed.filter(|&index| response.clicked() && index < frames.len())
}

impl Panel for Profiler {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        toolbar(ui, |ui| match self.held {
            Some(_) if button(ui, &tr!("Follow new frames")).clicked() => self.held = None,
            Some(_) => {}
            None => {
                drop(caption(ui, &tr!("The line is 60 frames a second. Click a frame to look at it alone.")))
            }
        });
        let (frames, chosen) = self.held.as_ref().map_or((&cx.status.frames, None), |it| (&it.0, Some(it.1)));
        let clicked = graph(ui, frames, chosen);
        let shown = chosen.map_or(&frames[..], |index| &frames[index..=index]);
        let lines = lines_of(shown);
        virtual_rows(ui, lines.len(), None, |ui, range| {
            for Line { path, total, longest } in &lines[range] {
                let mean = millis(*total / shown.len() as u32);
                let detail = match chosen {
                    Some(_) => mean,
                    None => tr!("{mean}, at most {longest}", mean = mean, longest = millis(*longest)),
                };
                let text = translate(path[path.len() - 1]);
                let branch = Some((path.len() - 1, None));
                ListRow { text: &text, detail: &detail, branch, ..Default::default() }.show(ui, path);
            }
        });
        self.held = clicked.map(|index| (frames.clone(), index)).or(self.held.take());
    }
}
