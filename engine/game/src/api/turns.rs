//! The rules of a turn-based game: its sides, attributes, actions and reactions.

use diorama_scene::ObjectId;
use diorama_script::{Arguments, Data};
use diorama_turns::{Action, Event, Machine, Reaction, Side};

use super::{Function, Outcome, done, function};
use crate::{
    turns::{Table, side_data},
    world::World,
};

const MAX_NAME_BYTES: usize = 100;

pub(super) const FUNCTIONS: &[Function] = &[
    function("turns.status", "() -> TurnStatus", |world, _| Ok(table(world)?.status())),
    function("turns.start_round", "() -> boolean", |world, _| wish(world, Event::StartRound)),
    function("turns.end_turn", "() -> boolean", |world, _| wish(world, Event::EndTurn)),
    function("turns.end_game", "(winner: string?) -> boolean", |world, given| {
        wish(world, Event::EndGame(given.optional(0, side)?))
    }),
    function("turns.restart", "() -> boolean", |world, _| wish(world, Event::Restart)),
    function("turns.join", "(entity: Object, side: string, place: number?) -> ()", |world, given| {
        let (scene, object) = (&world.level.scene, given.object(0, &world.level.scene)?);
        let (id, name) = (scene.id(object), scene.name(object).to_owned());
        let index = given.optional(2, Arguments::number)?.map(|place| (place as usize).saturating_sub(1));
        machine(world)?.join(side(given, 1)?, id, &name, index).and_then(done)
    }),
    function("turns.leave", "(entity: Object) -> ()", |world, given| {
        let id = id(world, given, 0)?;
        machine(world).map(|machine| machine.leave(id)).and_then(done)
    }),
    function("turns.entities", "(side: string) -> { Object }", |world, given| {
        let ids: Vec<_> = machine(world)?.entities(side(given, 0)?).iter().map(|it| it.id).collect();
        let there = ids.into_iter().filter(|&id| world.level.scene.find(id).is_some());
        Ok(Data::List(there.map(Data::Object).collect()))
    }),
    function("turns.side_of", "(entity: Object) -> string?", |world, given| {
        let id = id(world, given, 0)?;
        Ok(side_data(machine(world)?.side_of(id)))
    }),
    function("turns.set_turns", "(entity: Object, per_round: number?) -> ()", |world, given| {
        let (id, turns) = (id(world, given, 0)?, given.optional(1, Arguments::number)?);
        machine(world)?.set_turns_per_round(id, turns.map(|it| it as u32)).and_then(done)
    }),
    function("turns.attribute", "(entity: Object, name: string) -> number", |world, given| {
        let id = id(world, given, 0)?;
        Ok(Data::Number(machine(world)?.attribute(id, given.text(1)?)))
    }),
    function("turns.set_attribute", "(entity: Object, name: string, value: number) -> ()", |world, given| {
        let id = id(world, given, 0)?;
        machine(world)?.set_attribute(id, name(given, 1)?, number(given, 2)?).and_then(done)
    }),
    function(
        "turns.change_attribute",
        "(entity: Object, name: string, by: number) -> number",
        |world, given| {
            let id = id(world, given, 0)?;
            machine(world)?.change_attribute(id, name(given, 1)?, number(given, 2)?).map(Data::Number)
        },
    ),
    function("turns.act", "(action: string, details: ActionDetails?) -> boolean", |world, given| {
        let details = given.options(1, &["source", "target", "amount"])?;
        let wrong = |_| "source and target are objects that exist, and amount is a number".to_owned();
        let object =
            |index| details.optional(index, |details, index| id(world, details, index)).map_err(wrong);
        let (source, target, amount) = (object(0)?, object(1)?, details.optional(2, number).map_err(wrong)?);
        let action =
            Action { name: name(given, 0)?.into(), source, target, amount: amount.unwrap_or_default() };
        machine(world)?.act(action).map(Data::Bool)
    }),
    function(
        "turns.react",
        "(owner: Object, action: string, method: string, priority: number?) -> ()",
        |world, given| {
            let (owner, priority) =
                (id(world, given, 0)?, given.optional(3, Arguments::number)?.unwrap_or(0.0) as i32);
            let reaction =
                Reaction { owner, action: name(given, 1)?.into(), handler: name(given, 2)?.into(), priority };
            machine(world)?.add_reaction(reaction).and_then(done)
        },
    ),
    function("turns.note", "(text: string) -> ()", |world, given| {
        let text = given.text(0)?;
        machine(world).map(|machine| machine.note(text)).and_then(done)
    }),
    function("turns.log", "(count: number) -> { TurnEntry }", |world, given| {
        let entries = machine(world)?.log().entries();
        let older = entries.len().saturating_sub(given.number(0)? as usize);
        let entries = entries.skip(older).map(|it| serde_json::to_value(it).unwrap_or_default().into());
        let entries: Vec<Data> = entries.collect();
        world.work += 4 * entries.len() as u64;
        Ok(Data::List(entries))
    }),
];

fn table(world: &mut World) -> Result<&mut Table, String> {
    let (table, _) = world.level.table().ok_or("no active object of the scene has the component Turns")?;
    // Entities are found by walking their sides.
    world.work += Side::ALL.map(|side| table.machine.entities(side).len() as u64).iter().sum::<u64>() / 16;
    Ok(table)
}

fn machine(world: &mut World) -> Result<&mut Machine<ObjectId>, String> {
    table(world).map(|table| &mut table.machine)
}

fn wish(world: &mut World, event: Event) -> Outcome {
    Ok(Data::Bool(table(world)?.wish_for(event)))
}

fn id(world: &World, given: &Arguments, index: usize) -> Result<ObjectId, String> {
    given.object(index, &world.level.scene).map(|object| world.level.scene.id(object))
}

fn side(given: &Arguments, index: usize) -> Result<Side, String> {
    let name = given.text(index)?;
    let found = Side::ALL.into_iter().find(|side| side.name() == name);
    found.ok_or_else(|| format!("there is no side \"{name}\": there are one, two and boss"))
}

fn name(given: &Arguments, index: usize) -> Result<&str, String> {
    let name = Some(given.text(index)?).filter(|name| name.len() <= MAX_NAME_BYTES);
    name.ok_or_else(|| format!("argument {} is longer than {MAX_NAME_BYTES} bytes", index + 1))
}

/// In double precision, as the script has it.
fn number(given: &Arguments, index: usize) -> Result<f64, String> {
    match *given.get(index) {
        Data::Number(number) if number.is_finite() => Ok(number),
        _ => given.number(index).map(f64::from),
    }
}
