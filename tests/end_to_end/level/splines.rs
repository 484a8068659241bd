use super::*;
use crate::support::{Sandbox, assert_near};

#[test]
fn a_road_and_a_fence_follow_their_points_and_are_solid() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.call("spline.create", json!({"kind": "road", "points": [[0, 1, 0], [20, 1, 0]]}));
    editor.call("spline.create", json!({"kind": "fence", "points": [[0, 0, -9], [10, 0, -9]]}));
    let before = physics(&mut editor);
    assert_about(solid_height(&before, 10.0, 1.0).unwrap(), 1.1, 1e-3);
    assert!(solid_height(&before, 10.0, 3.0).is_none() && solid_height(&before, 9.5, -9.0).unwrap() > 0.5);

    let short = drawn(&mut editor, "/Fence", Detail::Full).len();
    editor.call("spline.add_point", json!({"object": "/Fence", "position": [20, 0, -9]}));
    assert_eq!(drawn(&mut editor, "/Fence", Detail::Full).len(), 2 * short);

    let first = editor.field("/Road", "Spline.points").as_object().unwrap().keys().next().cloned();
    let added =
        editor.call("spline.add_point", json!({"object": "/Road", "position": [10, 1, 4], "after": first}));
    let point = json!({"object": "/Road", "point": added["point"]});
    editor.call(
        "spline.move_point",
        json!({"object": "/Road", "point": added["point"], "position": [10, 3, 8]}),
    );
    assert_about(solid_height(&physics(&mut editor), 10.0, 8.0).unwrap(), 3.1, 0.02);
    editor.call("spline.remove_point", point.clone());
    assert_eq!(solid_height(&physics(&mut editor), 10.0, 8.0), None);
    editor.refuses("spline.remove_point", point, &["no point"]);
}

#[test]
fn a_follower_keeps_its_speed_and_does_what_it_is_told_at_the_end() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    batch.call("spline.create", json!({"points": [[0, 0, 0], [1, 0, 0], [6, 0, 0]]}));
    for at_end in ["restart", "reverse", "stay"] {
        batch.create(&format!("/Spline/{at_end}"), json!({"SplineFollower": {"speed": 2, "at_end": at_end}}));
    }
    batch.call("object.group", json!({"objects": ["/Spline/reverse"]}));
    batch.ask("play.start");
    batch.step(90);
    assert_about(batch.world_position("/Spline/stay").x, 3.0, 0.01);
    batch.step(150);
    assert_about(batch.world_position("/Spline/restart").x, 2.0, 0.05);
    assert_about(batch.world_position("/Spline/Group/reverse").x, 4.0, 0.05);
    assert_near(batch.world_position("/Spline/stay"), [6.0, 0.0, 0.0]);
}
