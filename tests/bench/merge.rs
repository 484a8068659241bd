//! Merging two branches of the large grid, against loading it.

use diorama_components::registry;
use diorama_scene::{
    Edit, Transform,
    text::{read_scene, write_scene},
};
use glam::Vec3;

use crate::{
    Result,
    figure::{Figure, medians, time},
    grid::{self, LARGE},
};

pub fn measure() -> Result<Vec<Figure>> {
    let (scene, cubes) = grid::scene(LARGE)?;
    let moved_from_each_group = |index: usize| -> Result<String> {
        let mut branch = scene.snapshot();
        for &object in cubes.iter().skip(index).step_by(100) {
            branch.apply(&Edit::Place { object, transform: Transform::at(Vec3::Y) })?;
        }
        Ok(write_scene(&branch))
    };
    let (base, ours, theirs) = (write_scene(&scene), moved_from_each_group(0)?, moved_from_each_group(50)?);
    let [measured, load] = medians(7, |_| {
        Ok([
            time(|| Ok(diorama_merge::merge(&registry(), &base, &ours, &theirs)?))?,
            time(|| Ok(read_scene(&registry(), &base)?))?,
        ])
    })?;
    let what = "Merge 100,000 objects, 1,000 moved a side";
    Ok(vec![Figure { what, measured, against: "one load", baseline: Some(load), target: 3.0 }])
}
