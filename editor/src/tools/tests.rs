use diorama_geometry::Aabb;
use glam::{DVec3, Quat, Vec2, Vec3};

use super::{gizmo::Shape, *};

const OFF_GRID: Vec3 = Vec3::new(0.3, 0.25, -0.4);

fn lens() -> Lens {
    Lens::new(OrbitCamera::default().view(), Vec2::new(800.0, 600.0))
}

fn pivot(origin: Vec3) -> Pivot {
    Pivot { origin, rotation: Quat::IDENTITY }
}

fn aim_at(world: Vec3) -> Aim {
    Aim { pointer: lens().project(world).unwrap(), ..Default::default() }
}

fn drag_from(mode: Mode, constraint: Constraint, pivot: Pivot, grabbed: Vec3) -> Drag {
    Drag::new(mode, constraint, pivot, aim_at(grabbed).pointer)
}

fn moved(change: Option<Change>) -> Vec3 {
    let Some(Change::Move { by, .. }) = change else { panic!("{change:?} is not a move") };
    by.as_vec3()
}

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(actual.abs_diff_eq(expected, 2e-3), "{actual} is not {expected}");
}

#[test]
fn an_arm_moves_along_its_axis_alone_and_lands_on_the_grid() {
    let mut drag = drag_from(Mode::Move, Constraint::Axis(0), pivot(OFF_GRID), OFF_GRID + Vec3::X);
    let (aim, snapping) = (aim_at(OFF_GRID + Vec3::X * 3.4), Snapping::default());
    assert_near(OFF_GRID + moved(drag.change(&lens(), aim, &snapping)), OFF_GRID.with_x(3.0));
    assert_near(moved(drag.change(&lens(), aim, &snapping.inverted(true))), Vec3::X * 2.4);
}

#[test]
fn a_slanted_local_axis_moves_by_whole_steps() {
    let pivot = Pivot { origin: OFF_GRID, rotation: Quat::from_rotation_y(0.5) };
    let mut drag = drag_from(Mode::Move, Constraint::Axis(0), pivot, OFF_GRID);
    let change = drag.change(&lens(), aim_at(OFF_GRID + pivot.axis(0) * 2.2), &Snapping::default());
    assert_near(moved(change), pivot.axis(0) * 2.0);
}

#[test]
fn a_plane_keeps_the_height_and_gives_no_answer_above_its_horizon() {
    let mut drag = drag_from(Mode::Move, Constraint::Plane(1), pivot(OFF_GRID), OFF_GRID);
    let change = drag.change(&lens(), aim_at(Vec3::new(2.2, 0.25, 3.1)), &Snapping::default());
    assert_near(OFF_GRID + moved(change), Vec3::new(2.0, 0.25, 3.0));
    let sky = Aim { pointer: Vec2::new(400.0, -500.0), ..Default::default() };
    assert_eq!(drag.change(&lens(), sky, &Snapping::default()), None);
}

#[test]
fn a_ring_follows_the_pointer_past_a_full_turn() {
    let mut drag = drag_from(Mode::Rotate, Constraint::Axis(1), pivot(Vec3::ZERO), Vec3::X);
    let spoke = |degrees: f32| aim_at(Quat::from_rotation_y(degrees.to_radians()) * Vec3::X);
    let changes =
        [92.0, 200.0, 300.0, 404.0].map(|degrees| drag.change(&lens(), spoke(degrees), &Snapping::default()));
    assert_eq!(
        changes,
        [90.0, 195.0, 300.0, 405.0].map(|degrees| Some(Change::Turn { axis: DVec3::Y, degrees }))
    );
}

#[test]
fn scaling_goes_by_steps_and_never_reaches_zero() {
    let mut drag = drag_from(Mode::Scale, Constraint::Axis(0), pivot(Vec3::ZERO), Vec3::X);
    let snapping = Snapping { scale: 0.5, ..Default::default() };
    assert_eq!(
        drag.change(&lens(), aim_at(Vec3::X * 2.0), &snapping),
        Some(Change::Scale(DVec3::new(2.0, 1.0, 1.0)))
    );
    let Some(Change::Scale(factor)) = drag.change(&lens(), aim_at(Vec3::ZERO), &snapping) else { panic!() };
    assert!(factor.min_element() > 0.0);
}

#[test]
fn typed_amounts_are_exact_whatever_the_pointer_and_the_grid() {
    let typed = |mode, keys: &str| {
        let mut drag = drag_from(mode, Constraint::Free, pivot(OFF_GRID), OFF_GRID);
        keys.chars().for_each(|letter| drag.type_letter(letter));
        drag.change(&lens(), aim_at(Vec3::ONE), &Snapping::default())
    };
    assert_eq!(moved(typed(Mode::Move, "z1,25-")), Vec3::Z * -1.25);
    assert_eq!(moved(typed(Mode::Move, "Y2")), Vec3::new(2.0, 0.0, 2.0));
    assert_eq!(typed(Mode::Rotate, "x7"), Some(Change::Turn { axis: DVec3::X, degrees: 7.0 }));
    assert_eq!(typed(Mode::Scale, "yy3"), Some(Change::Scale(DVec3::splat(3.0))));
}

#[test]
fn the_held_vertex_lands_on_the_one_aimed_at() {
    let mut drag = drag_from(Mode::Move, Constraint::Free, pivot(Vec3::ZERO), Vec3::ZERO);
    drag.held = Vec3::splat(0.5);
    let aim = Aim { vertex: Some(Vec3::new(3.1, 0.7, 0.2)), ..Default::default() };
    assert_near(drag.held + moved(drag.change(&lens(), aim, &Snapping::default())), Vec3::new(3.1, 0.7, 0.2));
}

#[test]
fn things_rest_on_surfaces_and_kit_pieces_keep_to_the_grid() {
    let rest = |min: [f32; 3], max: [f32; 3], point: [f32; 3], normal: Vec3| {
        let bounds = Aabb { min: min.into(), max: max.into() };
        Snapping::default().rest(bounds, Vec3::Y, Surface { point: point.into(), normal }).0.as_vec3()
    };
    let (cube, tile, wall) =
        (([-0.5; 3], [0.5; 3]), ([-2.0, -0.1, -2.0], [2.0, 0.05, 2.0]), ([-2.0, 0.0, -0.5], [2.0, 4.0, 0.5]));
    assert_near(rest(cube.0, cube.1, [1.2, 0.8, 2.9], Vec3::Y), Vec3::new(1.0, 1.3, 3.0));
    assert_near(rest(cube.0, cube.1, [1.2, 0.8, 2.25], Vec3::Z), Vec3::new(1.0, 1.0, 2.75));
    assert_near(rest(tile.0, tile.1, [3.8, 0.0, 0.1], Vec3::Y), Vec3::X * 4.0);
    assert_near(rest(wall.0, wall.1, [3.8, 0.05, 0.1], Vec3::Y), Vec3::X * 4.0);

    let slope = Surface { point: Vec3::new(0.2, 0.3, 0.0), normal: Vec3::new(-1.0, 1.0, 0.0).normalize() };
    let aligning = Snapping { aligns_to_normal: true, ..Default::default() };
    let (position, tilt) = aligning.rest(Aabb::from_center_size(Vec3::ZERO, Vec3::ONE), Vec3::Y, slope);
    assert_near(tilt * Vec3::Y, slope.normal);
    assert!(((position.as_vec3() - slope.point).dot(slope.normal) - 0.5).abs() < 0.03);
}

#[test]
fn every_grip_is_found_where_it_is_drawn() {
    for mode in [Mode::Move, Mode::Rotate, Mode::Scale] {
        let grips = gizmo::grips(mode, &pivot(OFF_GRID), &lens());
        assert_eq!(grips.len(), if mode == Mode::Rotate { 4 } else { 7 });
        for grip in &grips {
            let point = match &grip.shape {
                Shape::Dot(point) | Shape::Arm([_, point]) => *point,
                Shape::Square(corners) => corners[0].midpoint(corners[2]),
                Shape::Arc(points) => points[points.len() / 2],
            };
            assert_eq!(gizmo::grip_at(&grips, point), Some(grip.constraint));
        }
        assert_eq!(gizmo::grip_at(&grips, Vec2::ZERO), None);
    }
}

#[test]
fn orbiting_and_zooming_keep_their_point_still_in_the_picture() {
    for is_orthographic in [false, true] {
        let mut camera = OrbitCamera::default();
        camera.is_orthographic = is_orthographic;
        let seen =
            |camera: &OrbitCamera| Lens::new(camera.view(), lens().size).project(Vec3::ONE * 2.0).unwrap();
        let (before, eye) = (seen(&camera), camera.eye());
        camera.turn(Vec3::ONE * 2.0, Vec2::new(0.7, 0.2));
        camera.zoom(Vec3::ONE * 2.0, 0.4);
        assert!(seen(&camera).abs_diff_eq(before, 0.05) && camera.eye().distance(eye) > 5.0);
    }
    for side in Side::ALL {
        assert_near(OrbitCamera::default().facing(side).view().forward(), -side.normal());
    }
}
