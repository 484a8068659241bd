//! Runs a project's Luau effect. Its state cannot move between threads, so it has one of its own.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use diorama_assets::{Assets, Cached, Notice};
use diorama_scene::json;
use diorama_script::{EffectFailure, Frame, PixelEffect};
use image::RgbaImage;
use rayon::prelude::*;

/// After this many, it rests until its file changes.
const MOST_RUNAWAYS: usize = 3;
/// Of one version's errors, and of the lines that it prints. Each frame's would flood the log.
const MOST_NOTICES: usize = 10;

type Request = (Frame, json::Object, mpsc::Sender<Result<Frame, EffectFailure>>);

/// One version of an effect's files.
pub(crate) struct ScriptedEffect {
    loaded: Arc<Cached<PixelEffect>>,
    assets: Assets,
    requests: mpsc::Sender<Request>,
    pub reads_time: bool,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    has_worked: bool,
    /// It draws instead until this version has worked.
    last_good: Option<Arc<ScriptedEffect>>,
    /// The parameters that are not tried again, each with its message.
    runaways: Vec<(json::Object, String)>,
    errors_told: Vec<String>,
}

impl ScriptedEffect {
    /// `old`, unless the file has changed and loads.
    pub fn latest(assets: &Assets, path: &str, old: Option<Arc<Self>>) -> Option<Arc<Self>> {
        let loaded = assets.get::<PixelEffect>(path);
        let Ok(effect) = &loaded.value else { return old };
        if old.as_ref().is_some_and(|old| Arc::ptr_eq(&old.loaded, &loaded)) {
            return old;
        }
        let ((requests, waiting), reads_time) = (mpsc::channel(), effect.mentions("time"));
        let (shared, notices) = (loaded.clone(), assets.share());
        std::thread::spawn(move || shared.value.iter().for_each(|it| serve(it, &waiting, &notices)));
        let last_good = old.and_then(|old| {
            if old.record().has_worked { Some(old.clone()) } else { old.record().last_good.clone() }
        });
        let record = Mutex::new(Record { last_good, ..Record::default() });
        Some(Arc::new(Self { loaded, assets: assets.share(), requests, reads_time, record }))
    }

    /// An error gives a notice, and leaves the picture to the last version that worked, or as it was.
    pub fn apply(&self, image: &mut RgbaImage, parameters: &json::Object, seconds: f32) {
        let mut record = self.record();
        let is_resting = record.runaways.len() == MOST_RUNAWAYS;
        let failure = match record.runaways.iter().find(|(tried, _)| is_resting || tried == parameters) {
            Some((_, message)) => Some(message.clone()),
            None => self.run(image, parameters, seconds).err().map(|EffectFailure { message, ran_away }| {
                record.runaways.extend(ran_away.then(|| (parameters.clone(), message.clone())));
                message
            }),
        };
        self.effect().note_failure(failure.clone());
        let Some(message) = failure else {
            (record.has_worked, record.last_good) = (true, None);
            return;
        };
        record.last_good.iter().for_each(|earlier| earlier.apply(image, parameters, seconds));
        if record.errors_told.len() < MOST_NOTICES && !record.errors_told.contains(&message) {
            self.assets.notify(notice(self.effect(), message.clone()));
            record.errors_told.push(message);
        }
    }

    fn run(
        &self,
        image: &mut RgbaImage,
        parameters: &json::Object,
        seconds: f32,
    ) -> Result<(), EffectFailure> {
        let block = self.effect().max_height.map_or(1, |rows| image.height().div_ceil(rows));
        let (reply, answer) = mpsc::channel();
        self.requests.send((shrink(image, block, seconds), parameters.clone(), reply)).ok();
        answer.recv().map_or(Ok(()), |outcome| outcome.map(|frame| enlarge(&frame, block, image)))
    }

    fn effect(&self) -> &PixelEffect {
        self.loaded.value.as_ref().expect("only one that loaded is run")
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn notice(effect: &PixelEffect, message: String) -> Notice {
    Notice { is_error: false, path: effect.path.clone(), message }
}

/// Ends with the [`ScriptedEffect`].
fn serve(effect: &PixelEffect, requests: &mpsc::Receiver<Request>, assets: &Assets) {
    let (running, mut room_for_lines) = (effect.start(), 0..MOST_NOTICES);
    for (mut frame, parameters, reply) in requests {
        let running =
            running.as_ref().map_err(|cause| EffectFailure { message: cause.clone(), ran_away: false });
        let outcome = running.and_then(|running| {
            let outcome = running.apply(&mut frame, &parameters);
            let lines = running.take_output().into_iter().zip(&mut room_for_lines);
            lines.for_each(|(line, _)| assets.notify(notice(effect, line)));
            outcome
        });
        reply.send(outcome.map(|()| frame)).ok();
    }
}

/// One pixel from the middle of each square of `block` pixels.
fn shrink(image: &RgbaImage, block: u32, seconds: f32) -> Frame {
    let size = [image.width(), image.height()].map(|side| side.div_ceil(block));
    let middle = |index: u32, side: u32| (index * block + block / 2).min(side - 1);
    let pick = |x, y| *image.get_pixel(middle(x, image.width()), middle(y, image.height()));
    let pixels =
        if block == 1 { image.to_vec() } else { RgbaImage::from_fn(size[0], size[1], pick).into_raw() };
    Frame { size, pixels, seconds }
}

/// The picture keeps its alpha, which tells what lies under it from what it covers.
fn enlarge(frame: &Frame, block: u32, image: &mut RgbaImage) {
    let (block, width, row_bytes) = (block as usize, frame.size[0] as usize, image.width() as usize * 4);
    let small = frame.pixels.as_chunks::<4>().0;
    image.par_chunks_exact_mut(row_bytes).enumerate().for_each(|(y, row)| {
        for (run, color) in row.as_chunks_mut::<4>().0.chunks_mut(block).zip(&small[y / block * width..]) {
            run.iter_mut().for_each(|pixel| pixel[..3].copy_from_slice(&color[..3]));
        }
    });
}
