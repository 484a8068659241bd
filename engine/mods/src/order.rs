//! Which of the mods in some folders can be loaded, and in what order.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use semver::Version;

use crate::{Contents, Manifest};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    Loadable,
    /// By the user's choice.
    Disabled,
    /// With the reason.
    Refused(String),
}

#[derive(Clone)]
pub struct Mod {
    /// Its folder or its package.
    pub place: PathBuf,
    /// The name of its place, if its manifest cannot be read.
    pub id: String,
    pub read: Option<(Arc<Manifest>, Arc<Contents>)>,
    pub standing: Standing,
}

impl Mod {
    /// On its own, without regard to other mods.
    pub fn at(place: &Path) -> Mod {
        let place = place.to_owned();
        match Contents::open(&place).and_then(|contents| Ok((contents.manifest()?, contents))) {
            Ok((manifest, contents)) => {
                let id = manifest.id.clone();
                Mod {
                    place,
                    id,
                    read: Some((manifest.into(), contents.into())),
                    standing: Standing::Loadable,
                }
            }
            Err(cause) => {
                let id = place.file_name().unwrap_or_default().to_string_lossy().into_owned();
                Mod { place, id, read: None, standing: Standing::Refused(cause) }
            }
        }
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        self.read.as_ref().map(|(manifest, _)| &**manifest)
    }

    fn if_loadable(&self) -> Option<&Manifest> {
        self.manifest().filter(|_| self.standing == Standing::Loadable)
    }
}

/// Every folder and `.zip` in `folders`. Those that can be loaded come first, each after its dependencies and else by id.
pub fn discover(folders: &[PathBuf], is_disabled: impl Fn(&str) -> bool) -> Vec<Mod> {
    let places = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let is_mod = |place: &PathBuf| {
        let name = place.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        !name.starts_with('.') && (place.is_dir() || name.ends_with(".zip") && place.is_file())
    };
    let mut mods: Vec<Mod> = places.filter(is_mod).map(|place| Mod::at(&place)).collect();
    mods.sort_by(|a, b| (&a.id, &a.place).cmp(&(&b.id, &b.place)));
    mods.iter_mut().filter(|it| is_disabled(&it.id)).for_each(|it| it.standing = Standing::Disabled);

    // A conflict comes late, so that a mod which could not load anyway takes no other with it.
    for rule in [duplicate, wrong_engine, cycle, unmet_dependency, conflict, unmet_dependency] {
        while refuse_by(&mut mods, rule) {}
    }
    let (mut ordered, mut loaded) = (Vec::new(), BTreeSet::new());
    let is_ready = |it: &Mod, loaded: &BTreeSet<String>| {
        it.if_loadable().is_some_and(|own| own.dependencies.keys().all(|id| loaded.contains(id)))
    };
    while let Some(next) = mods.iter().position(|it| is_ready(it, &loaded)) {
        loaded.insert(mods[next].id.clone());
        ordered.push(mods.remove(next));
    }
    ordered.extend(mods);
    ordered
}

/// Why a mod cannot be loaded among the others.
type Rule = fn(&Manifest, &[Mod]) -> Option<String>;

/// All are judged before any is refused, so both sides of a quarrel are. Says whether any was.
fn refuse_by(mods: &mut [Mod], rule: Rule) -> bool {
    let reasons: Vec<_> = mods.iter().map(|it| rule(it.if_loadable()?, mods)).collect();
    let has_refused = reasons.iter().any(Option::is_some);
    for (refused, reason) in mods.iter_mut().zip(reasons).filter_map(|(it, reason)| Some((it, reason?))) {
        refused.standing = Standing::Refused(reason);
    }
    has_refused
}

fn duplicate(own: &Manifest, mods: &[Mod]) -> Option<String> {
    let same = mods.iter().filter(|it| it.if_loadable().is_some() && it.id.eq_ignore_ascii_case(&own.id));
    let places: Vec<String> = same.map(|it| it.place.display().to_string()).collect();
    (places.len() > 1).then(|| format!("its id is used by {}: keep one", places.join(" and ")))
}

fn wrong_engine(own: &Manifest, _: &[Mod]) -> Option<String> {
    let engine: Version = env!("CARGO_PKG_VERSION").parse().ok()?;
    (!own.engine.matches(&engine)).then(|| format!("it needs Diorama {}, and this is {engine}", own.engine))
}

fn unmet_dependency(own: &Manifest, mods: &[Mod]) -> Option<String> {
    own.dependencies.iter().find_map(|(id, range)| {
        let found = mods.iter().find(|it| it.id == *id);
        let fault = match found.map(|it| (&it.standing, it.manifest())) {
            None => "which is missing".into(),
            Some((_, Some(other))) if !range.matches(&other.version) => {
                format!("and that is at {}", other.version)
            }
            Some((Standing::Loadable, _)) => return None,
            Some((Standing::Disabled, _)) => "which is disabled".into(),
            Some((Standing::Refused(_), _)) => "which cannot be loaded".into(),
        };
        Some(format!("it needs {id} {range}, {fault}"))
    })
}

fn cycle(own: &Manifest, mods: &[Mod]) -> Option<String> {
    let (mut chains, mut seen) = (vec![vec![own]], BTreeSet::new());
    while let Some(chain) = chains.pop() {
        for id in chain.last()?.dependencies.keys() {
            if *id == own.id {
                let ids: Vec<&str> = chain.iter().map(|it| it.id.as_str()).collect();
                return Some(format!("its dependencies form a cycle: {} needs {id}", ids.join(" needs ")));
            }
            let next = mods.iter().filter_map(Mod::if_loadable).find(|it| it.id == *id && seen.insert(id));
            chains.extend(next.map(|next| [&chain[..], &[next]].concat()));
        }
    }
    None
}

fn conflict(own: &Manifest, mods: &[Mod]) -> Option<String> {
    let objects =
        |a: &Manifest, b: &Manifest| a.conflicts.get(&b.id).is_some_and(|it| it.matches(&b.version));
    let mut others = mods.iter().filter_map(Mod::if_loadable).filter(|other| other.id != own.id);
    let other = others.find(|other| objects(own, other) || objects(other, own))?;
    Some(format!("it conflicts with {} {}: disable one of them", other.id, other.version))
}
