//! Moving widgets on the screen, where transforms count for nothing.

use diorama_assets::Assets;
use diorama_commands::{Result, Transaction, refuse};
use diorama_components::{Hud, Widget};
use diorama_hud::Widgets;
use diorama_scene::Handle;

use super::set_component;

/// Slides widgets along X, or along Y with up as high. `shifts` gets each one's extent in the first one's
/// reference window, and gives how far each goes.
pub(crate) fn slide_widgets(
    transaction: &mut Transaction<'_>,
    assets: &Assets,
    objects: &[Handle],
    axis: usize,
    shifts: impl FnOnce(&[(f64, f64)]) -> Vec<f64>,
) -> Result<()> {
    let scene = transaction.scene();
    let sign = *[1.0, -1.0].get(axis).ok_or_else(|| refuse("widgets move only along X and Y"))?;
    let hud = objects.iter().flat_map(|&it| scene.lineage(it)).find_map(|it| scene.get::<Hud>(it).copied());
    let mut widgets = Widgets::default();
    widgets.sync(scene, assets, hud.unwrap_or_default().reference_size);

    let (mut extents, mut moving) = (Vec::new(), Vec::new());
    for &object in objects {
        let refused = |cause| refuse(format!("{} {cause}", scene.name_path(object)));
        let (Some(widget), Some(placed)) = (scene.get::<Widget>(object), widgets.placed(object)) else {
            return Err(refused("is not a widget that shows, so it cannot line up with widgets"));
        };
        if widgets.is_arranged(scene, placed) {
            return Err(refused("is placed by its parent's Layout: change that instead"));
        }
        let [a, b] = [placed.rect.min, placed.rect.max].map(|corner| f64::from(corner[axis] * sign));
        extents.push((a.min(b), a.max(b)));
        moving.push((object, *widget, placed.scale));
    }
    for ((object, mut widget, scale), shift) in moving.into_iter().zip(shifts(&extents)) {
        widget.offset[axis] += (shift as f32 * sign / scale).round();
        set_component(transaction, object, &widget)?;
    }
    Ok(())
}
