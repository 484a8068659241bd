//! Carries out the links between objects.

use std::collections::{BTreeMap, BTreeSet};

use diorama_animation::{
    Manner,
    keys::{ACTIVE, Address},
};
use diorama_audio::Cue;
use diorama_components::{AudioSource, Link, LinkAction, LinkEvent, Links};
use diorama_diagnostics::{Event, Level as Severity};
use diorama_scene::{Handle, ObjectId, Scene};
use diorama_script::Data;
use serde::{Deserialize, Serialize};

use crate::{
    Game, STEP_SECONDS, api,
    stack::StackChange,
    world::{Level, World},
};

/// Of signals, and of delayed actions. Only links that set each other off without end come near it.
const MOST_WAITING: usize = 10_000;

/// What the links of one scene remember.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Wiring {
    /// The scene's own count of steps, which stands still while it is blocked.
    steps: u64,
    /// The step at which each object that has links was first active.
    started: BTreeMap<ObjectId, u64>,
    /// The links that act once and have, and those that have failed.
    spent: BTreeSet<(ObjectId, String)>,
    /// Signals, clicks and ends of clips that have yet to be handed over.
    news: Vec<(ObjectId, LinkEvent, String)>,
    waiting: Vec<Action>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Action {
    due: u64,
    owner: ObjectId,
    name: String,
    link: Link,
}

impl Wiring {
    pub fn is_new(&self) -> bool {
        self.steps == 0
    }

    pub fn note(&mut self, object: ObjectId, event: LinkEvent, name: String) {
        self.news.extend((self.news.len() < MOST_WAITING).then_some((object, event, name)));
    }

    /// Queues the object's links that `applies` takes.
    fn set_off(&mut self, scene: &Scene, owner: ObjectId, applies: impl Fn(&Link) -> bool) {
        let links =
            scene.find(owner).filter(|&it| scene.is_enabled(it)).and_then(|it| scene.get::<Links>(it));
        for (name, link) in links.into_iter().flat_map(|links| &links.list).filter(|(_, link)| applies(link))
        {
            let key = (owner, name.clone());
            if !self.spent.contains(&key) && self.waiting.len() < MOST_WAITING {
                self.waiting.push(Action {
                    due: self.steps + steps_in(link.delay),
                    owner,
                    name: name.clone(),
                    link: link.clone(),
                });
                self.spent.extend(link.once.then_some(key));
            }
        }
    }

    /// And the links that wait for one of the `pressed` actions.
    fn follow_clocks(&mut self, scene: &Scene, pressed: &[String]) {
        let mut owners: Vec<ObjectId> =
            scene.iter::<Links>().filter(|it| scene.is_enabled(it.0)).map(|it| scene.id(it.0)).collect();
        owners.sort_unstable();
        self.started.retain(|&id, _| scene.find(id).is_some());
        for owner in owners {
            let age = self.steps - *self.started.entry(owner).or_insert(self.steps);
            self.set_off(scene, owner, |link| match link.on {
                LinkEvent::Start => age == 0,
                LinkEvent::Timer => (age + 1).is_multiple_of(steps_in(link.every).max(1)),
                LinkEvent::Input => pressed.iter().any(|it| link.named.is_empty() || link.named == *it),
                _ => false,
            });
        }
    }
}

fn steps_in(seconds: f32) -> u64 {
    (seconds / STEP_SECONDS).round() as u32 as u64
}

impl Game {
    /// Each contact has who is told, the name of the script's method for it, and the other object.
    pub(crate) fn follow_links(&mut self, contacts: &[(ObjectId, &str, ObjectId)]) {
        let world = self.world_mut();
        let is_pressed = |action: &&String| world.action_edge(action) == [false, true];
        let pressed: Vec<String> = world.actions_before.keys().filter(is_pressed).cloned().collect();
        let Level { scene, wiring, .. } = &mut world.level;
        wiring.steps += 1;
        wiring.follow_clocks(scene, &pressed);
        for &(owner, method, other) in contacts {
            let on = match method {
                "trigger_enter" => LinkEvent::TriggerEnter,
                "trigger_leave" => LinkEvent::TriggerLeave,
                "contact_enter" => LinkEvent::Contact,
                _ => continue,
            };
            let is_tagged = |tag: &str| {
                scene.find(other).is_some_and(|it| scene.lineage(it).any(|it| scene.tag(it) == tag))
            };
            wiring
                .set_off(scene, owner, |link| link.on == on && (link.tag.is_empty() || is_tagged(&link.tag)));
        }
        let news = std::mem::take(&mut wiring.news);
        for (owner, on, name) in &news {
            wiring.set_off(scene, *owner, |link| {
                link.on == *on && (link.named.is_empty() || link.named == *name || *on == LinkEvent::Click)
            });
        }
        let now = wiring.steps;
        let due: Vec<Action> = wiring.waiting.extract_if(.., |action| action.due <= now).collect();

        self.run_scripts(|runner| {
            for (owner, on, name) in news.into_iter().filter(|it| it.1 != LinkEvent::Click) {
                runner.notify(
                    owner,
                    if on == LinkEvent::Signal { "signal" } else { "clip_ended" },
                    &Data::Text(name),
                );
            }
        });
        due.into_iter().for_each(|action| self.carry_out(action));
    }

    /// A target that has gone since is passed over. A link that fails is reported once, and acts no more.
    fn carry_out(&mut self, Action { owner, name, link, .. }: Action) {
        let id = link.target.map_or(owner, |target| target.0);
        let Some(target) = self.scene().find(id) else { return };
        if link.action == LinkAction::CallScript {
            return self.run_scripts(|runner| {
                runner.welcome();
                runner.notify(id, &link.name, &Data::from(link.value));
            });
        }
        if let Err(cause) = act(self.world_mut(), target, link) {
            let place =
                self.scene().find(owner).map_or_else(|| owner.to_string(), |it| self.scene().name_path(it));
            if self.world_mut().level.wiring.spent.insert((owner, name.clone()))
                || !self.events.iter().any(|it| it.message.ends_with(&cause))
            {
                self.events.push(Event::new(
                    Severity::Error,
                    "link.error",
                    format!("The link {name} of {place} failed: {cause}"),
                ));
            }
        }
    }
}

fn act(world: &mut World, target: Handle, link: Link) -> Result<(), String> {
    let (assets, level) = (world.library.assets.clone(), &mut world.level);
    let (id, position) = (level.scene.id(target), level.scene.world(target).translation.into());
    let file = || link.file.as_ref().map(|path| path.as_str()).ok_or("it has no file");
    let mut set = |field: &str, value| {
        let registry = level.scene.registry().clone();
        let address = Address::find(&registry, field)?;
        address.write(&mut level.scene, target, address.untagged(value))
    };
    match link.action {
        LinkAction::SetField => set(&link.name, link.value)?,
        LinkAction::Activate | LinkAction::Deactivate => {
            set(ACTIVE, (link.action == LinkAction::Activate).into())?
        }
        LinkAction::PlayClip | LinkAction::ReverseClip => {
            let how = Manner { fade: None, is_backwards: link.action == LinkAction::ReverseClip };
            level.animation.play(&level.scene, &assets, target, &link.name, how)?;
        }
        LinkAction::PlaySound => {
            let own = level.scene.get::<AudioSource>(target);
            let cue = match (link.file.clone(), own) {
                (None, Some(_)) => Cue::Start(id),
                (None, None) => return Err("it has no sound, and its target has no AudioSource".into()),
                (clip, _) => Cue::Play(AudioSource { clip, ..AudioSource::default() }, Some(position)),
            };
            api::cue(world, cue)?;
        }
        LinkAction::Emit => level.particles.fire(&level.scene, &assets, target),
        LinkAction::Destroy => world.doomed.push((id, None)),
        LinkAction::Spawn => drop(api::spawn_prefab(world, file()?, Some(position), None)?),
        LinkAction::ChangeScene => {
            world.library.scene(file()?)?;
            api::change_stack(world, StackChange::Replace(Some(file()?.to_owned())))?;
        }
        LinkAction::PushScene => drop(api::push_scene(world, file()?, true)?),
        LinkAction::PopScene => drop(api::pop_scene(world)?),
        LinkAction::Quit => world.has_quit = true,
        LinkAction::Signal => level.wiring.note(id, LinkEvent::Signal, link.name),
        LinkAction::CallScript => {}
    }
    Ok(())
}
