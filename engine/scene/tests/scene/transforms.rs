use diorama_scene::{Transform, degrees_from_rotation, rotation_from_degrees};
use glam::{Affine3A, Quat, Vec3, vec3};

fn transform(position: Vec3, degrees: Vec3, scale: Vec3) -> Transform {
    Transform { position, rotation: rotation_from_degrees(degrees), scale }
}

fn moved_under(parent: &Transform, child: &Transform) -> (Transform, bool) {
    child.rebased(parent.parent_from_local().as_daffine3().inverse())
}

fn world(parent: &Transform, child: &Transform) -> Affine3A {
    parent.parent_from_local() * child.parent_from_local()
}

#[test]
fn degrees_turn_about_fixed_x_then_y_then_z() {
    let expected = Quat::from_rotation_z(0.3) * Quat::from_rotation_y(0.2) * Quat::from_rotation_x(0.1);
    assert!(rotation_from_degrees(vec3(0.1, 0.2, 0.3).map(f32::to_degrees)).abs_diff_eq(expected, 1e-6));
}

#[test]
fn typed_degrees_read_back_as_typed() {
    let yaws = (-11..=12).map(|step| Vec3::Y * step as f32 * 15.0);
    for degrees in yaws.chain([
        vec3(10.0, 20.0, 30.0),
        vec3(-90.0, 0.0, 0.0),
        vec3(22.5, 90.0, 0.0),
        vec3(0.0, 0.0, 180.0),
    ]) {
        assert_eq!(degrees_from_rotation(rotation_from_degrees(degrees)), degrees);
    }
}

#[test]
fn any_rotation_survives_being_shown_in_degrees() {
    let mut random = fastrand::Rng::with_seed(3);
    for step in 0..3000 {
        let mut degrees = Vec3::from([(); 3].map(|()| random.f32() * 720.0 - 360.0));
        if step % 3 == 0 {
            degrees.y = 90.0 + degrees.y * 0.1_f32.powi(random.i32(2..8));
        }
        let rotation = rotation_from_degrees(degrees);
        let again = rotation_from_degrees(degrees_from_rotation(rotation));
        assert!(again.abs_diff_eq(rotation, 1e-4) || again.abs_diff_eq(-rotation, 1e-4), "{degrees}");
    }
}

#[test]
fn rebasing_keeps_the_world_pose_under_an_evenly_scaled_or_mirrored_parent() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..1000 {
        let mut vector = || Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0));
        let parent = transform(vector() * 9.0, vector() * 180.0, vector().signum() * (vector().x + 1.5));
        let child = transform(vector() * 9.0, vector() * 180.0, vector() * 3.0);
        let (moved, is_sheared) = moved_under(&parent, &child);
        assert!(!is_sheared && world(&parent, &moved).abs_diff_eq(child.parent_from_local(), 1e-4));
    }
}

#[test]
fn rebasing_keeps_the_position_and_reports_the_shear_that_it_drops() {
    let parent = transform(Vec3::ONE, Vec3::Y * 15.0, vec3(1.0, 2.0, 3.0));
    let child = transform(vec3(4.0, 5.0, 6.0), vec3(30.0, 40.0, 0.0), Vec3::ONE);
    let (moved, is_sheared) = moved_under(&parent, &child);
    assert!(is_sheared && world(&parent, &moved).translation.abs_diff_eq(child.position.into(), 1e-5));
}

#[test]
fn rebasing_leaves_round_numbers_round() {
    let parent = transform(vec3(1.0, 0.0, 3.0), Vec3::Y * 90.0, Vec3::splat(2.0));
    let child = transform(vec3(5.0, 1.0, -1.0), Vec3::Y * 90.0, vec3(-2.0, 0.0, 4.0));
    assert_eq!(
        moved_under(&parent, &child).0,
        transform(vec3(2.0, 0.5, 2.0), Vec3::ZERO, vec3(-1.0, 0.0, 2.0))
    );
}
