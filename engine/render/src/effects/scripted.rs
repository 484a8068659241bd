//! Runs a project's Luau effect. Its state cannot move between threads, so it has one of its own.

use std::sync::{Arc, Mutex, PoisonError, mpsc};

use diorama_assets::{Assets, Cached, Notice};
use diorama_script::{Frame, PixelEffect};
use image::RgbaImage;
use rayon::prelude::*;
use serde_json::Value;

/// After this many, it rests until its file changes.
const MOST_FAILURES: usize = 8;

type Request = (Frame, Value, mpsc::Sender<Result<Frame, String>>);

pub(crate) struct ScriptedEffect {
    loaded: Arc<Cached<PixelEffect>>,
    assets: Assets,
    requests: mpsc::Sender<Request>,
    pub reads_time: bool,
    /// It is not tried again with these values, since each try may run up to the limit on work.
    failed_with: Mutex<Vec<Value>>,
}

impl ScriptedEffect {
    /// The latest version of the file that ran: `old`, unless the file has changed and works.
    pub fn latest(assets: &Assets, path: &str, old: Option<Arc<Self>>) -> Option<Arc<Self>> {
        let loaded = assets.get::<PixelEffect>(path);
        let Ok(effect) = &loaded.value else { return old };
        let is_current =
            |old: &Arc<Self>| Arc::ptr_eq(&old.loaded, &loaded) || old.effect().is_same_as(effect);
        if old.as_ref().is_some_and(is_current) {
            return old;
        }
        let ((requests, waiting), reads_time) = (mpsc::channel(), effect.mentions("time"));
        let (shared, notices) = (loaded.clone(), assets.share());
        std::thread::spawn(move || shared.value.as_ref().map(|it| serve(it, &waiting, &notices)).is_ok());
        Some(Arc::new(Self {
            loaded,
            assets: assets.share(),
            requests,
            reads_time,
            failed_with: Mutex::default(),
        }))
    }

    pub fn effect(&self) -> &PixelEffect {
        self.loaded.value.as_ref().expect("only one that loaded is run")
    }

    /// An error leaves the picture as it was, and gives a notice.
    pub fn apply(&self, image: &mut RgbaImage, values: &Value, seconds: f32) {
        let mut failed_with = self.failed_with.lock().unwrap_or_else(PoisonError::into_inner);
        if failed_with.contains(values) || failed_with.len() == MOST_FAILURES {
            return;
        }
        let block = self.effect().max_height.map_or(1, |rows| image.height().div_ceil(rows));
        let (reply, answer) = mpsc::channel();
        self.requests.send((shrink(image, block, seconds), values.clone(), reply)).ok();
        match answer.recv() {
            Ok(Ok(frame)) => enlarge(&frame, block, image),
            Ok(Err(message)) => {
                failed_with.push(values.clone());
                self.assets.notify(notice(self.effect(), format!("{message}. The effect is left out.")));
            }
            Err(mpsc::RecvError) => {}
        }
    }
}

fn notice(effect: &PixelEffect, message: String) -> Notice {
    Notice { is_error: false, path: effect.path.clone(), message }
}

/// Ends with the [`ScriptedEffect`].
fn serve(effect: &PixelEffect, requests: &mpsc::Receiver<Request>, assets: &Assets) {
    let running = effect.start();
    for (index, (mut frame, values, reply)) in requests.iter().enumerate() {
        let outcome = running.as_ref().map_err(String::clone).and_then(|running| {
            let outcome = running.apply(&mut frame, &values);
            // What every frame printed would flood the log.
            let output = running.take_output().into_iter().filter(|_| index == 0);
            output.for_each(|line| assets.notify(notice(effect, line)));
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
