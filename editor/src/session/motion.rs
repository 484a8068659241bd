//! Animation and particles while no game runs. Keyframes and bones move a copy of the scene, never the scene.

use std::time::Duration;

use diorama_animation::{
    Animation,
    keys::Address,
    timelines::{self, clip_of},
};
use diorama_assets::{Assets, data::TrackName};
use diorama_commands::Result;
use diorama_components::{BoneAttachment, Timeline};
use diorama_particles::Particles;
use diorama_scene::{ChangeCursor, Handle, ObjectId, Scene};
use diorama_workspace::{
    Call,
    commands::timeline::{FieldValue, SetKeys},
};

use super::{Request, Scope, Session, Then, ViewState};

/// A slow frame slows the preview down rather than making it jump.
pub const LONGEST_FRAME: f32 = 0.1;

/// Where the timeline panel is in a clip. It holds for one frame.
#[derive(Clone, PartialEq)]
pub struct Playhead {
    pub owner: ObjectId,
    pub clip: String,
    pub time: f32,
    pub is_recording: bool,
}

#[derive(Default)]
pub(super) struct Preview {
    animation: Animation,
    particles: Particles,
    seconds: f32,
    head: Option<Playhead>,
    copy: Option<Copied>,
    /// What the drag that is being recorded has changed so far.
    recorded: Vec<FieldValue>,
    was_showing: bool,
}

struct Copied {
    scene: Scene,
    /// The scene's and the assets' revisions, the scope and the clip that it was made for.
    source: (ChangeCursor, u64, Scope, Option<(ObjectId, String)>),
    time: Option<f32>,
}

impl Preview {
    /// The scene as it is drawn, if that differs from the scene.
    pub fn shown(&self) -> Option<&Scene> {
        self.copy.as_ref().map(|copy| &copy.scene)
    }

    /// The scene that tools and the inspector see while their changes become keys.
    pub fn being_recorded(&self) -> Option<&Scene> {
        self.shown().filter(|_| self.head.as_ref().is_some_and(|head| head.is_recording))
    }

    /// Says whether it needs another frame.
    fn step(&mut self, scene: &Scene, assets: &Assets, view: &ViewState, seconds: f32) -> bool {
        let scope = view.tools.motion;
        let is_wanted = |object: Handle| match scope {
            Scope::Off => false,
            Scope::Selected => view.selection.carries(scene, object),
            Scope::All => true,
        };
        let runs_all = scope == Scope::All && self.head.is_none();
        let needs_copy = self.head.is_some()
            || runs_all && scene.iter::<Timeline>().next().is_some()
            || scene.iter::<BoneAttachment>().any(|(object, _)| scene.parent(object).is_some_and(is_wanted));
        let clip = self.head.as_ref().map(|head| (head.owner, head.clip.clone()));
        let source = (scene.cursor(), assets.generation(), scope, clip);
        self.copy.take_if(|copy| !needs_copy || copy.source != source);
        if needs_copy {
            self.copy.get_or_insert_with(|| Copied { scene: scene.snapshot(), source, time: None });
        }
        match &mut self.copy {
            Some(copy) if runs_all => drop(self.animation.step(&mut copy.scene, assets, seconds)),
            Some(copy) => {
                self.head.iter().for_each(|head| copy.pose(scene, head, assets, &self.recorded));
                self.animation.preview_animators(&copy.scene, assets, seconds, &is_wanted);
                self.animation.attach(&mut copy.scene);
            }
            None => self.animation.preview_animators(scene, assets, seconds, &is_wanted),
        }
        self.particles.step(
            self.copy.as_ref().map_or(scene, |copy| &copy.scene),
            assets,
            seconds,
            &is_wanted,
        );
        self.seconds += if runs_all { seconds } else { 0.0 };
        runs_all || self.animation.is_moving() || self.particles.is_active()
    }
}

impl Copied {
    fn pose(&mut self, authored: &Scene, head: &Playhead, assets: &Assets, recorded: &[FieldValue]) {
        let scene = &mut self.scene;
        let Some(owner) = scene.find(head.owner) else { return };
        if self.time.replace(head.time) != Some(head.time)
            && let Some(loaded) = scene.get::<Timeline>(owner).and_then(|it| clip_of(it, assets, &head.clip))
            && let Ok(clip) = &loaded.value
        {
            timelines::apply(scene, owner, authored.transform(owner), &clip.0, head.time);
        }
        let registry = scene.registry().clone();
        for FieldValue { target, field, value } in recorded {
            let object = target.as_ref().and_then(|name| name.find(scene).ok());
            if let (Some(object), Ok(address), Some(value)) = (object, Address::find(&registry, field), value)
            {
                address.write(scene, object, value.clone()).ok();
            }
        }
    }
}

impl Session {
    /// Moves the preview on, and gives it to the renderer with the scene.
    pub(super) fn preview_motion(&mut self, elapsed: Duration) {
        let (scene, assets) =
            (self.workspace.shown_scene().unwrap_or(&self.no_scene), self.workspace.assets());
        let preview = &mut self.preview;
        preview.head = self.view.playhead.take();
        self.view.is_recording = preview.head.as_ref().is_some_and(|head| head.is_recording);
        let is_moving = preview.step(scene, assets, &self.view, elapsed.as_secs_f32().min(LONGEST_FRAME));
        let shown = preview.copy.as_ref().map_or(scene, |copy| &copy.scene);
        self.pictures.sync(shown, assets, &self.view);
        let (poses, cards) = (preview.animation.poses(shown, 0.0), preview.particles.cards(0.0));
        let is_showing = !poses.is_empty() || !cards.is_empty();
        let has_changed = std::mem::replace(&mut preview.was_showing, is_showing) != is_showing;
        self.pictures.show_motion(is_moving || has_changed, |renderer| {
            renderer.set_time(preview.seconds);
            renderer.set_poses(poses);
            renderer.set_cards(cards);
        });
        if is_moving {
            self.egui.request_repaint();
        }
    }

    /// While recording, turns a request that would change fields into keys. Gives any other back.
    pub(super) fn record(&mut self, request: Request) -> Result<Option<Request>> {
        let Some(head) = self.preview.head.as_ref().filter(|head| head.is_recording) else {
            return Ok(Some(request));
        };
        let is_recorded = |calls: &[Call]| calls.iter().all(|call| call.sets_values);
        let calls = match request {
            Request::Preview(..) if self.view.is_drag_cancelled => return Ok(None),
            Request::Run(calls, _) | Request::Preview(calls, _) if is_recorded(&calls) => calls,
            Request::CancelPreview => {
                (self.preview.recorded, self.preview.copy) = (Vec::new(), None);
                return Ok(Some(request));
            }
            other => return Ok(Some(other)),
        };
        // Each preview replaces the last, so it starts from the clip's pose without what the drag has done.
        let mut posed = self.workspace.shown_scene().unwrap_or(&self.no_scene).snapshot();
        let Some(owner) = posed.find(head.owner) else { return Ok(None) };
        let loaded =
            posed.get::<Timeline>(owner).and_then(|it| clip_of(it, self.workspace.assets(), &head.clip));
        let Some(Ok(clip)) = loaded.as_ref().map(|it| &it.value) else { return Ok(None) };
        let home = *posed.transform(owner);
        timelines::apply(&mut posed, owner, &home, &clip.0, head.time);
        let keyed = clip.0.tracks.keys().map(|name| TrackName::parse(name)).filter_map(
            |TrackName { target, field }| {
                Some((timelines::target_of(&posed, owner, target)?, field.to_owned()))
            },
        );
        self.preview.recorded = self.workspace.changes_as_keys(&posed, &keyed.collect::<Vec<_>>(), calls)?;
        Ok(None)
    }

    /// What has been recorded becomes one undo step.
    pub(super) fn finish_recording(&mut self) {
        let fields = std::mem::take(&mut self.preview.recorded);
        if let Some(head) = self.preview.head.as_ref().filter(|_| !fields.is_empty()) {
            let keys = SetKeys { fields, ..SetKeys::at(head.owner.into(), &head.clip, head.time) };
            self.preview.copy = None;
            let outcome = self.run(vec![Call::new(keys)], Then::Nothing);
            self.report(outcome);
            self.egui.request_repaint();
        }
    }
}
