//! What the journal adds to an edit.

use std::time::Duration;

use diorama_commands::{Entry, History, Journal};
use serde_json::json;

use crate::{
    Result,
    figure::{Figure, medians, time},
    grid::{Grid, LARGE, run},
};

const EDITS_IN_A_ROUND: u32 = 100;
/// The journal may cost this much, or else a tenth of the edit.
const ALLOWANCE: Duration = Duration::from_micros(50);

/// Edits through the workspace, then appends the steps that those edits made to a journal of its own.
pub fn measure() -> Result<Vec<Figure>> {
    let (grid, folder) = (Grid::new(LARGE)?, tempfile::tempdir()?);
    let mut workspace = grid.open()?;
    let mut journal =
        Journal::create(&folder.path().join("journal"), &History::default(), &Entry::Base(0, &[]))?;
    let count = EDITS_IN_A_ROUND as usize;
    let [edit, measured] = medians(51, |round| {
        let edits = time(|| {
            (round * count..).take(count).try_for_each(|turn| {
                let values = json!({"position": [turn, 1, 0]});
                let set = json!({"object": grid.cube(turn), "component": "Transform", "values": values});
                run(&mut workspace, "component.set", set).map(drop)
            })
        })?;
        let mut steps = workspace.shown_history().ok_or("no scene is open")?.steps().iter().rev().take(count);
        let appends = time(|| Ok(steps.try_for_each(|step| journal.append(&Entry::Step(step)))?))?;
        Ok([edits, appends].map(|total| total / EDITS_IN_A_ROUND))
    })?;
    let (what, target) = ("Journal one edit", ALLOWANCE.div_duration_f64(edit).max(0.1));
    Ok(vec![Figure { what, measured, against: "the whole edit", baseline: Some(edit), target }])
}
