//! Actions, and the order in which they are answered.
//!
//! Actions are resolved first come, first served. All the reactions to one run before the next is looked at: highest
//! priority first, then in the order that they were added.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{EntryKind, Machine};

const MAX_REACTIONS: usize = 10_000;
const MAX_WAITING: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action<Id> {
    pub name: String,
    pub source: Option<Id>,
    pub target: Option<Id>,
    pub amount: f64,
}

/// Somebody's wish to hear of actions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reaction<Id> {
    /// It ends when this leaves the game.
    pub owner: Id,
    /// The name of the actions that it answers.
    pub action: String,
    /// What the owner runs.
    pub handler: String,
    pub priority: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reactions<Id> {
    /// In the order that they run.
    known: Vec<Reaction<Id>>,
    /// Actions that no reaction caused. Each starts a chain once the one before is done.
    roots: VecDeque<Action<Id>>,
    /// What the present chain has yet to resolve, with the depth of each.
    chain: VecDeque<(Action<Id>, u32)>,
    /// How many actions that chain has asked for.
    chain_length: u32,
    current: Option<(Action<Id>, u32)>,
    /// Who has yet to answer the current action.
    due: VecDeque<Reaction<Id>>,
}

impl<Id> Default for Reactions<Id> {
    fn default() -> Self {
        let (known, roots, chain, due) = Default::default();
        Reactions { known, roots, chain, chain_length: 0, current: None, due }
    }
}

impl<Id: PartialEq> Reactions<Id> {
    pub fn forget(&mut self, owner: Id) {
        self.known.retain(|it| it.owner != owner);
        self.due.retain(|it| it.owner != owner);
    }

    pub fn drop_actions(&mut self) {
        *self = Reactions { known: std::mem::take(&mut self.known), ..Reactions::default() };
    }

    /// Of what the running reaction does.
    pub fn depth(&self) -> u32 {
        self.current.as_ref().map_or(0, |(_, depth)| depth + 1)
    }
}

impl<Id: Copy + PartialEq> Machine<Id> {
    /// Adding the same one again only gives it the new priority.
    pub fn add_reaction(&mut self, new: Reaction<Id>) -> Result<(), String> {
        let known = &mut self.reactions.known;
        known.retain(|it| (it.owner, &it.action, &it.handler) != (new.owner, &new.action, &new.handler));
        if known.len() >= MAX_REACTIONS {
            return Err(format!("a game cannot have more than {MAX_REACTIONS} reactions"));
        }
        known.insert(known.partition_point(|it| it.priority >= new.priority), new);
        Ok(())
    }

    /// Queues an action. During a reaction it joins that chain, unless the chain is at its limit: then it is dropped,
    /// and this returns `false`.
    pub fn act(&mut self, action: Action<Id>) -> Result<bool, String> {
        let (limit, reactions) = (self.rules.chain_limit, &mut self.reactions);
        if reactions.current.is_none() {
            if reactions.roots.len() >= MAX_WAITING {
                return Err(format!("more than {MAX_WAITING} actions are waiting"));
            }
            reactions.roots.push_back(action);
            return Ok(true);
        }
        reactions.chain_length = reactions.chain_length.saturating_add(1);
        let length = reactions.chain_length;
        if length <= limit {
            reactions.chain.push_back((action, reactions.depth()));
        } else if length - 1 == limit {
            let text = format!("The chain is cut at {limit} actions, before {}", action.name);
            self.write(EntryKind::Limit, text);
        }
        Ok(length <= limit)
    }

    /// The next reaction to run, and what it answers. Whatever is done before the next call is that reaction's doing.
    pub fn next_reaction(&mut self) -> Option<(Reaction<Id>, Action<Id>)> {
        loop {
            let reactions = &mut self.reactions;
            if let (Some(reaction), Some((action, _))) = (reactions.due.pop_front(), &reactions.current) {
                return Some((reaction, action.clone()));
            }
            reactions.current = None;
            let (action, depth) = reactions.chain.pop_front().or_else(|| {
                reactions.chain_length = 1;
                reactions.roots.pop_front().map(|action| (action, 0))
            })?;
            reactions.due = reactions.known.iter().filter(|it| it.action == action.name).cloned().collect();
            self.write_at(depth, EntryKind::Action, self.describe(&action));
            self.reactions.current = Some((action, depth));
        }
    }

    fn describe(&self, action: &Action<Id>) -> String {
        let name = |id: Option<Id>| self.entity(id?).map(|entity| &entity.name);
        let source = name(action.source).map(|it| format!("{it}: ")).unwrap_or_default();
        let amount = if action.amount == 0.0 { String::new() } else { format!(" {}", action.amount) };
        let target = name(action.target).map(|it| format!(" on {it}")).unwrap_or_default();
        format!("{source}{}{amount}{target}", action.name)
    }
}
